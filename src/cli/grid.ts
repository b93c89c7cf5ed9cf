import { stripVTControlCharacters } from 'node:util';
import { showValue } from '../local/records.js';
import type { Value } from '../sandbox/index.js';
import { paint } from './print.js';

/** Users' text on one line, with nothing in it that a terminal would obey. */
export function oneLine(text: string, limit = Infinity): string {
  const visible = text.replace(/\p{Cc}/gu, (control) =>
    JSON.stringify(control)
      .slice(1, -1)
      .replace(/\p{Cc}/u, '?'),
  );
  const characters = [...visible];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : visible;
}

export function widthOf(text: string): number {
  return [...stripVTControlCharacters(text)].length;
}

/** Lines of aligned cells, which may be coloured. `right` says which columns hold numbers. */
export function alignRows(rows: readonly (readonly string[])[], right: readonly boolean[] = []): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))));
  const fit = (cell: string, at: number): string => {
    const gap = ' '.repeat((widths[at] ?? 0) - widthOf(cell));
    return right[at] === true ? gap + cell : cell + gap;
  };
  return rows.map((row) => row.map(fit).join('  ').trimEnd());
}

/** A query's result under its column names, with cells cut to `limit` characters. */
export function resultLines(columns: readonly string[], rows: readonly (readonly Value[])[], limit: number): string[] {
  const right = columns.map((_, at) => rows.some((row) => typeof row[at] === 'number'));
  const cell = (value: Value): string => (value === '' ? "''" : oneLine(showValue(value), limit));
  return alignRows([columns.map((name) => paint('dim', oneLine(name))), ...rows.map((row) => row.map(cell))], right);
}

export function indent(lines: readonly string[], spaces: number): string {
  return lines.map((line) => (' '.repeat(spaces) + line).trimEnd()).join('\n');
}
