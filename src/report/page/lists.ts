import { button, type Child, h } from './dom.js';
import { showNumber } from './format.js';

/** Puts `size` items at a time into `parent`, so that the page stays small. Gives the controls, if it takes any. */
export function paged<T>(items: readonly T[], size: number, parent: Element, make: (item: T) => Node): Child {
  const place = h('span', { class: 'muted', 'aria-live': 'polite' });
  const back = button({}, 'Previous', () => show(first - size));
  const on = button({}, 'Next', () => show(first + size));
  let first = 0;
  function show(from: number): void {
    first = from;
    const page = items.slice(from, from + size);
    parent.replaceChildren(...page.map(make));
    place.textContent = `${showNumber(from + 1)} to ${showNumber(from + page.length)} of ${showNumber(items.length)}`;
    back.disabled = from === 0;
    on.disabled = from + size >= items.length;
  }
  show(0);
  return items.length > size && h('nav', { class: 'pager' }, place, back, on);
}

export interface Column<T> {
  readonly title: string;
  readonly class?: string;
  readonly cell: (item: T) => Child | Child[];
}

export function table<T>(items: readonly T[], size: number, columns: readonly Column<T>[]): HTMLElement {
  const body = h('tbody');
  const pager = paged(items, size, body, (item) =>
    h('tr', {}, ...columns.map((column) => h('td', { class: column.class ?? '' }, ...[column.cell(item)].flat()))),
  );
  const head = h('tr', {}, ...columns.map((column) => h('th', { class: column.class ?? '' }, column.title)));
  return h('div', {}, h('div', { class: 'scroll' }, h('table', {}, h('thead', {}, head), body)), pager);
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups].sort(([a], [b]) => compareNames(a, b));
}

const collator = new Intl.Collator('en', { numeric: true });

export function compareNames(a: string, b: string): number {
  return collator.compare(a, b);
}
