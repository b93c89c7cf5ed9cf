import type { Report } from '../schema.js';
import { chart, type Line } from './chart.js';
import { badge, button, card, h, muted } from './dom.js';
import type { Selection } from './filters.js';
import { counted, showNumber, showRate, showTime } from './format.js';
import { compareNames, table } from './lists.js';
import { keyOf, type Rule, severityRank, standingOf, STANDINGS, TONES } from './standing.js';

const STRIP_LENGTH = 24;

export function worstFirst(rules: readonly Rule[]): Rule[] {
  const rank = (rule: Rule): number => 3 * STANDINGS.indexOf(standingOf(rule)) + severityRank(rule.severity);
  return rules.toSorted((a, b) => rank(a) - rank(b) || compareNames(a.table, b.table) || compareNames(a.rule, b.rule));
}

function strip({ history }: Rule): HTMLElement {
  const marks = history.slice(-STRIP_LENGTH).map(([at, status, value]) => {
    const tone = status === 'PASSED' ? 'good' : status === 'FAILED' ? 'bad' : status === 'ERROR' ? 'broken' : 'idle';
    return h('i', { class: tone, title: `${showTime(at)}: ${status}, ${showNumber(value)}` });
  });
  return h('div', { class: 'strip' }, ...marks);
}

function historyChart({ rule, history }: Rule): HTMLElement {
  const failures = history.map(([, status, value]) => (status === 'FAILED' ? value : null));
  const lines = (
    [
      { label: 'Value', tone: 'accent', kind: 'line', values: history.map((result) => result[2]) },
      { label: 'Lower bound', tone: 'idle', kind: 'bound', values: history.map((result) => result[3]) },
      { label: 'Upper bound', tone: 'warn', kind: 'bound', values: history.map((result) => result[4]) },
      { label: 'Failed', tone: 'bad', kind: 'dots', values: failures },
    ] satisfies Line[]
  ).filter(({ values }) => values.some((value) => typeof value === 'number'));
  if (lines.length === 0) return muted('No value has been recorded.');
  return chart({ label: `${rule} against its bounds`, times: history.map(([at]) => at), lines, show: showNumber });
}

function detail(rule: Rule): HTMLElement {
  const facts = [
    ['Checks that', rule.meaning],
    ['Description', rule.description],
    ['Severity', rule.severity],
    ['Suites', rule.suites.join(', ')],
    ['Rows checked', typeof rule.rowsChecked === 'number' && showNumber(rule.rowsChecked)],
    [
      'Last result',
      typeof rule.at === 'number' && showTime(rule.at) + (rule.overdue ? ' (a newer one is overdue)' : ''),
    ],
  ] as const;
  const list = h('dl', {}, ...facts.flatMap(([name, text]) => (text ? [h('dt', {}, name), h('dd', {}, text)] : [])));
  return h('tr', { class: 'detail' }, h('td', { colspan: 7 }, h('div', {}, list, historyChart(rule))));
}

function opener(rule: Rule): HTMLElement {
  let open: HTMLElement | undefined;
  const element = button({ class: 'opener', 'aria-expanded': 'false' }, rule.rule, () => {
    open?.remove();
    open = open ? undefined : detail(rule);
    if (open) element.closest('tr')?.after(open);
    element.setAttribute('aria-expanded', String(open !== undefined));
  });
  return element;
}

export function ruleList({ kpis }: Report, { rules }: Selection): HTMLElement {
  if (rules.length === 0) return card('rules', 'Rules', '', muted('No rule matches.'));
  const rates = new Map(
    kpis
      .filter(({ scope }) => scope === 'RULE')
      .map(({ table, name, successRate }) => [keyOf({ table: table ?? '', rule: name }), successRate]),
  );
  const list = table(rules, 25, [
    { title: 'Status', cell: (rule) => badge(TONES[standingOf(rule)], standingOf(rule)) },
    { title: 'Rule', class: 'name', cell: (rule) => [opener(rule), muted(rule.table)] },
    { title: 'Result', class: 'wide', cell: ({ message, meaning }) => message ?? muted(meaning) },
    { title: 'Value', class: 'number', cell: ({ value }) => showNumber(value) },
    { title: 'Latest results', cell: strip },
    { title: '30 days', class: 'number', cell: (rule) => showRate(rates.get(keyOf(rule))) },
    { title: 'Steward', class: 'name', cell: ({ stewards }) => stewards.join(', ') },
  ]);
  return card('rules', 'Rules', `${counted(rules.length, 'rule')}, worst first`, list);
}
