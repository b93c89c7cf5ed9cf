// Tolerances and bounds: how they are written, said, and tested in SQL.
import * as z from 'zod';
import { amountOf, compareAmounts, type Amount } from '../../shared/contract/amount.js';
import type { Criteria, Limit, RangeLimit, RatioLimit } from '../../shared/contract/criteria.js';
import { literal, sql, trusted, type Sql } from '../../shared/sql/fragment.js';
import { readAs, readText } from './args.js';
import type { ArgsOf } from './kind.js';
import { refuse } from './refusal.js';

export const NONE: RangeLimit = { kind: 'range', max: 0 };

export function ratioOf(kind: RatioLimit['kind'], text: string): RatioLimit | undefined {
  const [, whole, decimals = ''] = /^(\d{1,6})(?:\.(\d{1,6}))?%$/.exec(text) ?? [];
  return whole === undefined ? undefined : { kind, num: Number(whole + decimals), den: 100 * 10 ** decimals.length };
}

type Tolerance = z.ZodType<Limit, unknown>;

/** The options of a check that counts what is wrong in these units. */
export function toleranceIn(noun: string): {
  tolerate: z.ZodOptional<Tolerance>;
  warn: z.ZodOptional<z.ZodObject<{ tolerate: Tolerance }, z.core.$strict>>;
} {
  const tolerance = readText<Limit>(
    'bad-tolerance',
    `Write whole ${noun}s, such as '10 ${noun}s', or a share up to 100% with at most 6 decimals, such as '0.5%'.`,
    (text) => {
      const [, count, unit] = /^(\d{1,15}) ([a-z]+?)s?$/.exec(text) ?? [];
      if (unit === noun) return { kind: 'range', max: Number(count) };
      const share = ratioOf('share', text);
      return share !== undefined && share.num <= share.den ? share : undefined;
    },
  );
  return { tolerate: tolerance.optional(), warn: z.strictObject({ tolerate: tolerance }).optional() };
}

export const TOLERANCE = toleranceIn('row');

const bound = readAs<number | bigint>(
  'bad-option',
  'Give a finite number, or a bigint of at most 38 digits.',
  (given) => {
    if (typeof given === 'bigint') return /^-?\d{1,38}$/.test(String(given)) ? given : undefined;
    return typeof given === 'number' && Number.isFinite(given) ? given : undefined;
  },
).optional();

const ENDS = { min: bound, max: bound, above: bound, below: bound };

export const BOUNDS = { ...ENDS, warn: z.strictObject(ENDS).optional() };

export type End = keyof typeof ENDS;

/** For each end of a range: the comparison that a good value meets, the one that a bad value meets, and its words. */
export const END_FORMS: Readonly<Record<End, { good: Sql; bad: Sql; words: string }>> = {
  min: { good: trusted('>='), bad: trusted('<'), words: 'at least' },
  above: { good: trusted('>'), bad: trusted('<='), words: 'above' },
  max: { good: trusted('<='), bad: trusted('>'), words: 'at most' },
  below: { good: trusted('<'), bad: trusted('>='), words: 'below' },
};

export type Ends<Value> = { readonly [Key in End]?: Value | undefined };

/** The ends that are given, the lower first. */
export function endsOf<Value>(ends: Ends<Value>): [End, Value][] {
  return (Object.keys(END_FORMS) as End[]).flatMap((end) =>
    ends[end] === undefined ? [] : [[end, ends[end]] as [End, Value]],
  );
}

/** Refuses a range without an end, or one that nothing is inside. `rank` orders its values. */
export function requireRange<Value>(ends: Ends<Value>, rank: (value: Value) => string | number | bigint): void {
  const [low, high, ...more] = endsOf(ends);
  if (low === undefined) refuse('bad-range', 'The check has no bound.', 'Give it min, max or both.');
  if (high === undefined) return;
  if (more.length > 0 || low[0] === 'max' || high[0] === 'above') {
    refuse('bad-range', 'One end of the range is given twice.', 'Keep one of min and above, and one of max and below.');
  }
  const [from, to] = [low, high].map(([end, value]) => `${end} ${String(value)}`);
  if (rank(low[1]) > rank(high[1])) refuse('bad-range', `${from} is greater than ${to}.`, 'Swap them.');
  if (!(rank(low[1]) < rank(high[1])) && (low[0] !== 'min' || high[0] !== 'max')) {
    refuse('bad-range', `No value is inside ${from} and ${to}.`, 'Use min and max, which are inclusive.');
  }
}

export function describeEnds(ends: readonly (readonly [End, string | number])[]): string {
  const [low, high] = ends;
  if (low?.[0] === 'min' && high?.[0] === 'max')
    return low[1] === high[1] ? `exactly ${low[1]}` : `from ${low[1]} to ${high[1]}`;
  return ends.map(([end, value]) => `${END_FORMS[end].words} ${value}`).join(' and ');
}

/** JSON has no bigint. */
export function storedAmount(given: number | bigint): Amount {
  return typeof given === 'bigint' ? amountOf(String(given)) : given;
}

function rangeOf(ends: Ends<number | bigint>): RangeLimit {
  requireRange(ends, (value) => value);
  return { kind: 'range', ...Object.fromEntries(endsOf(ends).map(([end, given]) => [end, storedAmount(given)])) };
}

/** Whether some value passes `fail` and not `warn`. Limits of different kinds depend on the rows, so one may. */
function canWarn(fail: Limit, warn: Limit): boolean {
  if (fail.kind === 'range' && warn.kind === 'range') {
    const low = (limit: RangeLimit): Amount => limit.min ?? limit.above ?? -Infinity;
    const high = (limit: RangeLimit): Amount => limit.max ?? limit.below ?? Infinity;
    const opens =
      (warn.above !== undefined && warn.above === fail.min) || (warn.below !== undefined && warn.below === fail.max);
    return opens || compareAmounts(low(warn), low(fail)) > 0 || compareAmounts(high(warn), high(fail)) < 0;
  }
  if ('num' in fail && 'num' in warn) return warn.num * fail.den < fail.num * warn.den;
  if (fail.kind === 'band' && warn.kind === 'band') return warn.sensitivity < fail.sensitivity;
  return 'num' in fail ? fail.num > 0 : fail.kind !== 'range' || fail.max !== 0;
}

export function criteriaOf(fail: Limit, warn: Limit | undefined, onEmpty: Criteria['onEmpty']): Criteria {
  if (warn === undefined) return { fail, onEmpty };
  if (!canWarn(fail, warn)) {
    const fix = "Make it tighter, or use severity: 'warning' for a rule that only warns.";
    refuse('bad-warn', "warn is no tighter than the rule's own limit, so it would never warn.", fix);
  }
  return { fail, warn, onEmpty };
}

export function tolerating(
  { tolerate, warn }: ArgsOf<typeof TOLERANCE>,
  onEmpty: Criteria['onEmpty'] = 'pass',
): Criteria {
  return criteriaOf(tolerate ?? NONE, warn?.tolerate, onEmpty);
}

export function bounded(args: ArgsOf<typeof BOUNDS>, onEmpty: Criteria['onEmpty']): Criteria {
  return criteriaOf(rangeOf(args), args.warn && rangeOf(args.warn), onEmpty);
}

export function describeLimit(limit: Limit): string {
  if (limit.kind === 'range') return describeEnds(endsOf(limit));
  if (limit.kind === 'band') return `within ${limit.sensitivity} robust standard deviations`;
  return `at most ${Number(((100 * limit.num) / limit.den).toPrecision(13))}%`;
}

/** The limit's words, then its warning's. */
export function describeCriteria({ fail, warn }: Criteria, describe = describeLimit): string {
  return describe(fail) + (warn === undefined ? '' : ` (with a warning unless ${describe(warn)})`);
}

/** What to add to the words of a check that counts what is wrong: nothing, if it tolerates nothing. */
export function describeTolerance(criteria: Criteria, noun = 'row'): string {
  const describe = (limit: Limit): string =>
    limit.kind === 'range' && noun !== ''
      ? `${describeLimit(limit)} ${noun}${limit.max === 1 ? '' : 's'}`
      : describeLimit(limit);
  const strict = criteria.fail.kind === 'range' && criteria.fail.max === 0;
  return strict ? '' : `, tolerating ${describeCriteria(criteria, describe)}`;
}

/** The comparisons that a value inside the limit meets. Limits that need history have none. */
export function comparisons(limit: Limit, value: Sql, rows: Sql): Sql[] {
  if (limit.kind === 'share') return [sql`${value} * ${literal(limit.den)} <= ${rows} * ${literal(limit.num)}`];
  if (limit.kind !== 'range') throw new Error(`A ${limit.kind} limit cannot be judged in SQL.`);
  return endsOf(limit).map(
    ([end, at]) => sql`${value} ${END_FORMS[end].good} ${literal(typeof at === 'string' ? BigInt(at) : at)}`,
  );
}
