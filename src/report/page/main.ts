// The report's page. It runs in the browser, on the JSON that html.ts puts beside it.
import type { Report } from '../schema.js';
import { button, h, muted } from './dom.js';
import { filterBar, select } from './filters.js';
import { showTime } from './format.js';
import { lineage, pipelines } from './graphs.js';
import { incidents, tiles, trend } from './overview.js';
import { ruleList, worstFirst } from './rules.js';
import { coverage, profiles } from './tables.js';

const stored = JSON.parse(document.getElementById('report')?.textContent ?? '') as Report;
const report = { ...stored, rules: worstFirst(stored.rules) };
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const main = h('main');
const [filters, readFilters] = filterBar(report, draw);

function draw(): void {
  const selection = select(report.rules, readFilters());
  const lower = [ruleList, pipelines, lineage, coverage, profiles].map((section) => section(report, selection));
  const pair = h('div', { class: 'pair' }, trend(report, selection), incidents(report, selection));
  main.replaceChildren(...h('div', {}, tiles(report, selection), pair, ...lower).children);
}

function setTheme(dark: boolean): void {
  document.documentElement.classList.toggle('dark', dark);
  theme.textContent = dark ? 'Light' : 'Dark';
  draw();
}

const theme = button({}, '', () => setTheme(!document.documentElement.classList.contains('dark')));
const source = report.at === undefined ? report.source : `${report.source}, as of ${showTime(report.at)}`;
document.title = `Data quality: ${report.source}`;
filters.append(theme);
document.body.append(h('header', {}, h('div', {}, h('h1', {}, 'Data quality'), muted(source)), filters), main);
prefersDark.addEventListener('change', () => setTheme(prefersDark.matches));
setTheme(prefersDark.matches);
