// What Soda calls missing and invalid. SodaCL writes `valid min` and contracts `valid_min`.
import { endsOf, endValues } from '../draft/bounds.js';
import { and, type Expr, not, or, q } from '../draft/expr.js';
import type { RowTest } from '../draft/measure.js';
import { portablePattern } from '../draft/patterns.js';
import {
  allPass,
  failingNulls,
  inRange,
  isMatch,
  lengthInRange,
  matches,
  noneOf,
  notMatches,
  notNull,
  oneOf,
} from '../draft/row-tests.js';
import type { Item } from '../source/item.js';
import { formatPattern, numberIn } from './formats.js';

function setting(settings: Item, name: string): Item {
  return settings.get(name, name.replaceAll(' ', '_'));
}

/** On Snowflake, Soda's patterns match the whole value. */
function patternsOf(settings: Item, kind: 'valid' | 'invalid' | 'missing'): ReturnType<typeof portablePattern>[] {
  const format = setting(settings, `${kind} format`);
  const sources = [
    setting(settings, `${kind} regex`).optionalText(),
    format.isMap ? format.get('regex').text() : format.ifGiven((item) => formatPattern(item.text())),
  ];
  return sources.flatMap((source) => (source === undefined ? [] : portablePattern(source)));
}

function valuesOf(settings: Item, name: string): ReturnType<Item['scalars']> {
  return setting(settings, name)
    .items()
    .map((item) => item.scalar());
}

/** What is missing besides NULL. */
function blanks(value: Expr, settings: Item): Expr[] {
  const values = valuesOf(settings, 'missing values').filter((each) => each !== null);
  const patterns = patternsOf(settings, 'missing').map((pattern) => isMatch(value, pattern));
  return [...(values.length > 0 ? [q`${value} IN (${values})`] : []), ...patterns];
}

export function missing(value: Expr, settings: Item): RowTest {
  const others = blanks(value, settings);
  return others.length === 0 ? notNull(value) : { fails: or(q`${value} IS NULL`, ...others) };
}

export function validFormat(settings: Item): string | undefined {
  return settings.get('valid format').optionalText();
}

function validityTests(value: Expr, settings: Item): RowTest[] {
  const number = (name: string): number | undefined => setting(settings, name).optionalNumber();
  const [valid, invalid] = [valuesOf(settings, 'valid values'), valuesOf(settings, 'invalid values')];
  const range = endsOf(number('valid min'), number('valid max'));
  const lengths = [
    endsOf(number('valid length'), number('valid length')),
    endsOf(number('valid min length'), number('valid max length')),
  ];
  return [
    ...(valid.length > 0 ? [oneOf(value, valid)] : []),
    ...(invalid.length > 0 ? [noneOf(value, invalid)] : []),
    ...patternsOf(settings, 'valid').map((pattern) => matches(value, pattern)),
    ...patternsOf(settings, 'invalid').map((pattern) => notMatches(value, pattern)),
    ...(endValues(range).length > 0 ? [inRange(numberIn(value, validFormat(settings)), range)] : []),
    ...lengths.filter((ends) => endValues(ends).length > 0).map((ends) => lengthInRange(value, ends)),
  ];
}

/** A missing value is not invalid. Absent if the settings say nothing of validity. */
export function invalid(value: Expr, settings: Item): RowTest | undefined {
  const tests = validityTests(value, settings);
  if (tests.length === 0) return undefined;
  const others = blanks(value, settings);
  const test = others.length === 0 ? allPass(tests) : { fails: and(not(or(...others)), allPass(tests).fails) };
  return settings.get('include null').flag() ? failingNulls(value, test) : test;
}

/** The condition that a value is neither missing nor invalid; absent if that only means not NULL. */
export function usable(value: Expr, settings: Item): Expr | undefined {
  const faults = [...blanks(value, settings), ...validityTests(value, settings).map((test) => test.fails)];
  return faults.length === 0 ? undefined : not(or(...faults));
}
