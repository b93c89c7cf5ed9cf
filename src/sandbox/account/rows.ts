import type { Value } from '../api.js';
import { isTimestamp, TEXT, type SqlType } from '../syntax/types.js';
import { formatInstant } from '../translate/index.js';
import type { Context, Outcome, TypedValue } from './context.js';
import { typeOf } from './parsed.js';
import type { Rows } from './registry.js';

export function toOutcome(context: Context, { columns, rows }: Rows): Outcome {
  const typed = Object.entries(columns).map(([name, type]) => ({ name, type: typeOf(type) }));
  const { timeZone } = context.session;
  return { columns: typed, rows: rows.map((row) => typed.map(({ name, type }) => toValue(row[name], type, timeZone))) };
}

export function status(text: string = 'Statement executed successfully.'): Outcome {
  return { columns: [{ name: 'status', type: TEXT }], rows: [[text]] };
}

function toValue(value: Value | Date | undefined, type: SqlType, timeZone: string): Value {
  if (value instanceof Date) return formatInstant(value.getTime() * 1000, timeZone);
  return typeof value === 'number' && isTimestamp(type) ? formatInstant(value, timeZone) : (value ?? null);
}

/** VARCHAR columns, from their names with spaces between. */
export function textColumns(names: string): Record<string, string> {
  return Object.fromEntries(names.split(' ').map((name) => [name, 'VARCHAR']));
}

export function singleValue(name: string, { type, value }: TypedValue): Outcome {
  return { columns: [{ name, type }], rows: [[value]] };
}
