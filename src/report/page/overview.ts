import type { Report } from '../schema.js';
import { chart } from './chart.js';
import { badge, bar, card, type Child, h, muted } from './dom.js';
import type { Filters, Selection } from './filters.js';
import { capitalised, counted, NOTHING, showMinutes, showNumber, showRate } from './format.js';
import { table } from './lists.js';
import { keyOf, severityRank, standingOf, STANDINGS, TONES } from './standing.js';

interface Scope {
  readonly label: string;
  readonly holds: (item: { scope: string; name: string }) => boolean;
}

/** Snowflake works out figures for one table, suite or steward, not for a mix. The label says which is shown. */
function scopeOf(filters: Filters): Scope {
  const kind = (['table', 'suite', 'steward'] as const).find((each) => filters[each]);
  if (kind === undefined) return { label: 'all rules', holds: ({ scope }) => scope === 'ALL' };
  return {
    label: `${kind} ${filters[kind]}`,
    holds: ({ scope, name }) => scope === kind.toUpperCase() && name === filters[kind],
  };
}

function tile(id: string, title: string, figure: string, ...below: Child[]): HTMLElement {
  return h('section', { id, class: 'card tile' }, h('h2', {}, title), h('strong', {}, figure), ...below);
}

function passing({ rules }: Selection): HTMLElement {
  const counts = STANDINGS.map((standing) => {
    const count = rules.filter((rule) => standingOf(rule) === standing).length;
    return { standing, count, tone: TONES[standing], title: `${showNumber(count)} ${standing.toLowerCase()}` };
  }).filter(({ count }) => count > 0);
  const passed = counts.find(({ standing }) => standing === 'Passed')?.count ?? 0;
  const figure = `${showNumber(passed)} of ${showNumber(rules.length)}`;
  return tile('passing', 'Rules passing now', figure, bar(counts), muted(counts.map(({ title }) => title).join(', ')));
}

export function tiles({ kpis, coverage }: Report, selection: Selection): HTMLElement {
  const { label, holds } = scopeOf(selection.filters);
  const kpi = kpis.find(holds);
  const tables = coverage.filter(({ table, columns }) => columns && selection.hasTable(table));
  const columns = tables.reduce((sum, each) => sum + (each.columns ?? 0), 0);
  const covered = tables.reduce((sum, each) => sum + each.covered, 0);
  const period = `30 days, ${label}`;
  const timed = kpi && [
    tile('score', 'Score', showRate(kpi.score), muted(period)),
    tile('detect', 'Time to detect', showMinutes(kpi.minutesToDetect), muted(`Mean of ${period}`)),
    tile('resolve', 'Time to resolve', showMinutes(kpi.minutesToResolve), muted(`Mean of ${period}`)),
  ];
  const note = `${showNumber(covered)} of ${counted(columns, 'column')}`;
  const reach = columns > 0 && tile('covered', 'Columns with a rule', showRate((100 * covered) / columns), muted(note));
  return h('div', { class: 'tiles' }, passing(selection), ...(timed ?? []), reach);
}

export function trend({ trends }: Report, { filters }: Selection): Child {
  if (trends.length === 0) return null;
  const { label, holds } = scopeOf(filters);
  const days = trends.find(holds)?.days ?? [];
  if (days.every(([, score]) => typeof score !== 'number'))
    return card('trend', 'Trend', label, muted('No history yet.'));
  const plot = chart({
    label: `Score and success rate by day, ${label}`,
    times: days.map(([day]) => Date.parse(day) / 1000),
    lines: [
      { label: 'Score (weighted by severity)', tone: 'accent', kind: 'area', values: days.map((day) => day[1]) },
      { label: 'Success rate', tone: 'idle', kind: 'line', values: days.map((day) => day[2]) },
    ],
    show: showRate,
    daily: true,
  });
  return card('trend', 'Trend', `share of each day spent passing, ${label}`, plot);
}

export function incidents(report: Report, { rules, isAll }: Selection): Child {
  if (report.kpis.length + report.incidents.length === 0) return null;
  const selected = new Set(rules.map(keyOf));
  const open = report.incidents
    .filter((incident) => isAll || selected.has(keyOf(incident)))
    .sort((a, b) => severityRank(a.severity) - severityRank(b.severity) || (a.openedAt ?? 0) - (b.openedAt ?? 0));
  const list = table(open, 4, [
    {
      title: 'Severity',
      cell: ({ severity }) => badge(severity === 'warning' ? 'warn' : 'bad', capitalised(severity ?? NOTHING)),
    },
    { title: 'Rule', class: 'wide', cell: ({ rule, table, id }) => [h('b', { title: id }, rule), muted(table)] },
    { title: 'State', cell: ({ state, assignee }) => [capitalised(state), muted(assignee)] },
    {
      title: 'Open for',
      class: 'number',
      cell: ({ openedAt }) => showMinutes(openedAt && report.at && (report.at - openedAt) / 60),
    },
  ]);
  return card('incidents', 'Open incidents', showNumber(open.length), open.length > 0 ? list : muted('None.'));
}
