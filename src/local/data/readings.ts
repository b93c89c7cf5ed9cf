import { readMoment, readTime, type Moment } from './dates.js';
import { readDecimal, readFloat } from './numbers.js';
import type { CellKind, DateOrder, DecimalMark, ReadOptions } from './types.js';
import { wallTime, withOffset } from './zones.js';

/** One way to understand the cells of a column. */
export interface Reading {
  readonly kind: CellKind;
  readonly style?: DecimalMark | DateOrder;
  /** The cell as Snowflake would write it, or undefined if it cannot be read this way. */
  readonly read: (cell: string) => string | undefined;
}

export const AS_TEXT: Reading = { kind: 'text', read: (cell) => cell };

/** The readings of a declared type: one for each convention that the options leave open. */
export function declaredReadings(kind: CellKind, timeZone: string, options: ReadOptions): Reading[] {
  switch (kind) {
    case 'text':
      return [AS_TEXT];
    case 'number':
      return numbers(kind, options, readDecimal);
    case 'float':
      return numbers(kind, options, readFloat);
    case 'boolean':
      return [{ kind, read: readBoolean }];
    case 'date':
      return moments(kind, options, ({ date, time = '' }) => (/[1-9]/.test(time) ? undefined : date));
    case 'time':
      return [{ kind, read: readTime }];
    case 'timestampNtz':
      return moments(kind, options, (moment) => wallTime(moment, timeZone));
    case 'timestampLtz':
    case 'timestampTz':
      return moments(kind, options, (moment) => withOffset(moment, timeZone));
    case 'variant':
      return [{ kind, read: (cell) => (isJson(cell) ? cell : undefined) }];
    case 'binary':
      return [{ kind, read: (cell) => (cell.length % 2 === 0 && /^[\da-f]*$/i.test(cell) ? cell : undefined) }];
  }
}

/** The readings to try on an undeclared column, best first. They are stricter: `007` and `+4930` stay text. */
export function inferredReadings(timeZone: string, options: ReadOptions): Reading[] {
  const only = (kind: CellKind, accepts: (cell: string) => boolean): Reading[] =>
    declaredReadings(kind, timeZone, options).map((reading) => ({
      ...reading,
      read: (cell) => (accepts(cell) ? reading.read(cell) : undefined),
    }));
  // Codes that only look like numbers: a leading zero or plus, groups of a phone number, an IP address, `12E3`, `(1)`.
  const isAmount = (cell: string): boolean =>
    !/^(?:\+|-?0\d|\d+E\d+$|\d+(?:\.\d+){3}$|[\d ]+ \d+$|\(\d+\)$|\d+-$|\uff10[\uff10-\uff19])/.test(cell);
  const isDated = (cell: string): boolean => !/^(?:\d+|\d\d?\.\d\d?\.\d\d)$/.test(cell);
  const hasOffset = (cell: string): boolean => /:\d\d.*(?:[-+]\d|z|utc|gmt)/i.test(cell);
  return [
    ...only('boolean', (cell) => /^(?:true|false)$/i.test(cell)),
    ...only('number', isAmount),
    ...only('float', (cell) => isAmount(cell) && !/^-?\d{39}/.test(cell)),
    ...only('date', (cell) => isDated(cell) && !cell.includes(':')),
    ...only('timestampNtz', (cell) => isDated(cell) && !hasOffset(cell)),
    ...only('timestampTz', isDated),
    ...only('time', (cell) => /^\d\d:\d\d:\d\d/.test(cell)),
  ];
}

function numbers(kind: CellKind, options: ReadOptions, read: typeof readDecimal): Reading[] {
  const marks: DecimalMark[] = options.decimal === undefined ? ['point', 'comma'] : [options.decimal];
  return marks.map((style) => ({ kind, style, read: (cell) => read(cell, style) }));
}

function moments(kind: CellKind, options: ReadOptions, write: (moment: Moment) => string | undefined): Reading[] {
  const orders: DateOrder[] = options.dateOrder === undefined ? ['dmy', 'mdy'] : [options.dateOrder];
  return orders.map((style) => ({
    kind,
    style,
    read(cell) {
      const moment = readMoment(cell, style);
      return moment === undefined ? undefined : write(moment);
    },
  }));
}

/** The spellings of Snowflake's TO_BOOLEAN. */
function readBoolean(cell: string): string | undefined {
  if (/^(?:true|t|yes|y|on|1)$/i.test(cell)) return 'true';
  return /^(?:false|f|no|n|off|0)$/i.test(cell) ? 'false' : undefined;
}

function isJson(cell: string): boolean {
  try {
    JSON.parse(cell);
    return true;
  } catch {
    return false;
  }
}
