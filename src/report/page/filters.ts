import type { Report } from '../schema.js';
import { button, h } from './dom.js';
import { capitalised } from './format.js';
import { compareNames } from './lists.js';
import { type Rule, standingOf, STANDINGS } from './standing.js';

const NAMES = ['table', 'suite', 'steward', 'status', 'search'] as const;

/** An empty text lets everything through. */
export type Filters = Readonly<Record<(typeof NAMES)[number], string>>;

export interface Selection {
  readonly filters: Filters;
  readonly rules: readonly Rule[];
  readonly hasTable: (name: string) => boolean;
  readonly isAll: boolean;
}

export function select(all: readonly Rule[], filters: Filters): Selection {
  const { table, suite, steward, status } = filters;
  const search = filters.search.trim().toLowerCase();
  const rules = all.filter(
    (rule) =>
      (!table || rule.table === table) &&
      (!suite || rule.suites.includes(suite)) &&
      (!steward || rule.stewards.includes(steward)) &&
      (!status || standingOf(rule) === status) &&
      (!search || [rule.table, rule.rule, rule.meaning, rule.description].join('\n').toLowerCase().includes(search)),
  );
  const isAll = !(table || suite || steward || status || search);
  const tables = new Set(rules.map((rule) => rule.table));
  return { filters, rules, isAll, hasTable: (name) => isAll || name === table || tables.has(name) };
}

function choice(name: string, all: string, values: readonly string[]): HTMLSelectElement {
  const options = values.map((value) => h('option', { value }, value));
  const element = h('select', { name, 'aria-label': capitalised(name) }, h('option', { value: '' }, all));
  for (const option of options) element.append(option);
  return element;
}

/** The filters are kept in the address, so that a link or a reload shows the same view. */
export function filterBar({ rules, coverage }: Report, onChange: () => void): [HTMLElement, () => Filters] {
  const sorted = (values: string[]): string[] => [...new Set(values)].sort(compareNames);
  const controls = {
    table: choice('table', 'All tables', sorted([...rules, ...coverage].map(({ table }) => table))),
    suite: choice('suite', 'All suites', sorted(rules.flatMap(({ suites }) => suites))),
    steward: choice('steward', 'All stewards', sorted(rules.flatMap(({ stewards }) => stewards))),
    status: choice('status', 'Any status', STANDINGS),
    search: h('input', { name: 'search', type: 'search', placeholder: 'Search rules', 'aria-label': 'Search' }),
  };
  const read = (): Filters => Object.fromEntries(NAMES.map((name) => [name, controls[name].value])) as Filters;
  const set = (address: string): void => {
    for (const name of NAMES) controls[name].value = new URLSearchParams(address).get(name) ?? '';
    for (const control of Object.values(controls)) control.value ||= '';
  };
  const changed = (): void => {
    history.replaceState(null, '', `#${new URLSearchParams(Object.entries(read()).filter(([, value]) => value))}`);
    onChange();
  };
  const clear = button({}, 'Clear', () => {
    set('');
    changed();
  });
  const element = h('div', { class: 'filters', role: 'search' }, ...Object.values(controls), clear);
  element.addEventListener('input', changed);
  addEventListener('hashchange', () => {
    set(location.hash.slice(1));
    onChange();
  });
  set(location.hash.slice(1));
  return [element, read];
}
