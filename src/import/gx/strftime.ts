import { type Expr, not, or, q } from '../draft/expr.js';
import type { RowTest } from '../draft/measure.js';
import { portablePattern } from '../draft/patterns.js';
import { isMatch, matches } from '../draft/row-tests.js';
import { lookUp, Unusable } from '../source/item.js';

const MONTHS = 'jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec';

/** What Python's strptime accepts for each directive. None has a group of its own, so that groups can be counted. */
const DIRECTIVES: Readonly<Record<string, string>> = {
  Y: '\\d{4}',
  y: '\\d{2}',
  m: '1[0-2]|0?[1-9]',
  d: '3[01]|[12]\\d|0?[1-9]',
  H: '2[0-3]|[01]?\\d',
  I: '1[0-2]|0?[1-9]',
  M: '[0-5]?\\d',
  S: '[0-5]?\\d',
  f: '\\d{1,6}',
  p: 'am|pm',
  z: 'Z|[-+]\\d{2}:?[0-5]\\d',
  b: MONTHS,
  B: 'january|february|march|april|may|june|july|august|september|october|november|december',
  '%': '%',
};

const DATE_ELEMENTS: Readonly<Record<string, string>> = { Y: 'YYYY', y: 'YY', m: 'MM', b: 'MON', B: 'MMMM', d: 'DD' };

/** The text has the format's shape and, where the format has a year, month and day, that day exists. */
export function matchesStrftime(value: Expr, format: string): RowTest {
  const groups: string[] = [];
  const source = format.replace(/%(.?)|\s+|[\\^$.*+?()[\]{}|]/gs, (piece, directive?: string) => {
    if (directive === undefined) return /^\s/.test(piece) ? '\\s+' : `\\${piece}`;
    const accepted = lookUp(DIRECTIVES, directive);
    if (accepted === undefined) throw new Unusable(`Its format has %${directive}, which has no counterpart.`);
    groups.push(directive);
    return `(${accepted})`;
  });
  const pattern = portablePattern(source, { ignoreCase: true });
  const date = [/[Yy]/, /[mbB]/, /d/].map((kind) => groups.findIndex((each) => kind.test(each)));
  if (date.some((index) => index < 0 || index > 8)) return matches(value, pattern);
  const day = q`REGEXP_REPLACE(${value}, ${`^${source}$`}, ${date.map((index) => `\\${index + 1}`).join('-')}, 1, 1, 'i')`;
  const layout = date.map((index) => DATE_ELEMENTS[String(groups[index])]).join('-');
  return {
    fails: or(not(isMatch(value, pattern)), q`(${value} IS NOT NULL AND TRY_TO_DATE(${day}, ${layout}) IS NULL)`),
  };
}
