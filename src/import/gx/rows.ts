// The expectations that judge each row.
import { authoredQuery, columnOf } from '../draft/authored.js';
import { endValues } from '../draft/bounds.js';
import { and, type Expr, from, joined, lines, narrowed, not, or, q } from '../draft/expr.js';
import { present, repeatedKeys, repeatedRows, type Skipping } from '../draft/keys.js';
import { judged, type RowTest, rowsOf } from '../draft/measure.js';
import { type Pattern, portablePattern } from '../draft/patterns.js';
import {
  allDiffer,
  everyRow,
  inRange,
  isMatch,
  lengthInRange,
  matches,
  noneOf,
  notMatches,
  notNull,
  oneOf,
  unlessFalse,
} from '../draft/row-tests.js';
import type { Rule } from '../draft/rule.js';
import { type Item, Unusable } from '../source/item.js';
import {
  columnIn,
  eachRow,
  eachValue,
  type Expectation,
  type Expectations,
  leeway,
  mostly,
  rangeIn,
} from './expectation.js';
import { matchesStrftime } from './strftime.js';

const SKIPPING = {
  both_values_are_missing: 'all',
  all_values_are_missing: 'all',
  either_value_is_missing: 'any',
  any_value_is_missing: 'any',
  neither: 'none',
  never: 'none',
} as const;

function skipping({ kwargs }: Expectation): Skipping {
  return kwargs.get('ignore_row_if').choice(SKIPPING, 'all_values_are_missing');
}

function search(item: Item): Pattern {
  return portablePattern(item.text(), { partial: true });
}

function like(value: Expr, pattern: Item, kwargs: Item): Expr {
  const escape = kwargs.get('escape').optionalText();
  return escape === undefined
    ? q`${value} LIKE ${pattern.text()}`
    : q`${value} LIKE ${pattern.text()} ESCAPE ${escape}`;
}

function anyOrAll(kwargs: Item, conditions: readonly Expr[]): RowTest {
  return unlessFalse(kwargs.get('match_on').choice({ any: or, all: and }, 'any')(...conditions));
}

function valueSet(kwargs: Item): ReturnType<Item['scalars']> {
  if (!kwargs.get('value_set').given) throw kwargs.get('value_set').wrong('a list');
  return kwargs
    .get('value_set')
    .items()
    .map((item) => item.scalar());
}

function bounded(expectation: Expectation): ReturnType<typeof rangeIn> {
  const ends = rangeIn(expectation);
  if (endValues(ends).length === 0) throw new Unusable('It has neither min_value nor max_value.');
  return ends;
}

function listed({ kwargs }: Expectation): Expr[] {
  return kwargs
    .get('column_list')
    .someItems()
    .map((item) => columnOf(item.text()));
}

function ofPair(holds: (a: Expr, b: Expr, kwargs: Item) => Expr): Expectations[string] {
  return (expectation) => {
    const [a, b] = [columnIn(expectation, 'column_A'), columnIn(expectation, 'column_B')];
    return eachRow(expectation, everyRow(holds(a, b, expectation.kwargs)), present([a, b], skipping(expectation)));
  };
}

function ofColumns(testOf: (values: readonly Expr[], kwargs: Item) => RowTest): Expectations[string] {
  return (expectation) => {
    const values = listed(expectation);
    return eachRow(expectation, testOf(values, expectation.kwargs), present(values, skipping(expectation)));
  };
}

/** Every row of a repeated key is unexpected. */
function unique(expectation: Expectation, key: readonly Expr[], skip: Skipping): Rule[] {
  const { scope } = expectation;
  if (leeway(expectation) === 0) return judged(repeatedKeys(scope, key, skip));
  return mostly(expectation, repeatedRows(scope, key, skip, 'all'), narrowed(scope, present(key, skip)));
}

/** `fails` compares a value with aggregates of its column, which `statistics` names. */
function againstColumn(expectation: Expectation, statistics: Expr, fails: Expr): Rule[] {
  const value = columnIn(expectation);
  const scope = narrowed(expectation.scope, q`${value} IS NOT NULL`);
  const rows = lines(
    q`SELECT X FROM (SELECT ${value} AS X ${from(scope)}),`,
    q`(SELECT ${statistics} ${from(scope)})`,
    q`WHERE ${fails}`,
  );
  return mostly(expectation, rowsOf(rows), scope);
}

function moments(expectation: Expectation): Expr {
  return q`AVG(${columnIn(expectation)}) AS MEAN, STDDEV(${columnIn(expectation)}) AS SPREAD`;
}

function notOutliers(expectation: Expectation): Rule[] {
  const { kwargs } = expectation;
  const times = kwargs.get('multiplier').number(1.5);
  if (kwargs.get('method').choice({ iqr: false, std: true }, 'iqr')) {
    return againstColumn(expectation, moments(expectation), q`X <> MEAN AND ABS(X - MEAN) >= ${times} * SPREAD`);
  }
  const quartile = (share: number): Expr =>
    q`PERCENTILE_CONT(${share}) WITHIN GROUP (ORDER BY ${columnIn(expectation)})`;
  const fails = q`X NOT BETWEEN Q1 - ${times} * (Q3 - Q1) AND Q3 + ${times} * (Q3 - Q1)`;
  return againstColumn(expectation, q`${quartile(0.25)} AS Q1, ${quartile(0.75)} AS Q3`, fails);
}

function inFileOrder(): never {
  throw new Unusable('It depends on the order of rows, and a table has none. Write check.noRows with LAG.');
}

const differWithinRow = ofColumns((values) => allDiffer(values, (a, b) => q`EQUAL_NULL(${a}, ${b})`));

export const ROW_EXPECTATIONS: Expectations = {
  column_values_to_not_be_null: (expectation) => eachRow(expectation, notNull(columnIn(expectation))),
  column_values_to_be_null: (expectation) => eachRow(expectation, { fails: q`${columnIn(expectation)} IS NOT NULL` }),
  column_values_to_be_unique: (expectation) => unique(expectation, [columnIn(expectation)], 'any'),
  column_values_to_be_in_set: eachValue((value, kwargs) => oneOf(value, valueSet(kwargs))),
  column_distinct_values_to_be_in_set: eachValue((value, kwargs) => oneOf(value, valueSet(kwargs))),
  column_values_to_not_be_in_set: eachValue((value, kwargs) => noneOf(value, valueSet(kwargs))),
  column_values_to_be_between: eachValue((value, _, expectation) => inRange(value, bounded(expectation))),
  column_value_lengths_to_be_between: eachValue((value, _, expectation) => lengthInRange(value, bounded(expectation))),
  column_value_lengths_to_equal: eachValue((value, kwargs) =>
    lengthInRange(value, { min: kwargs.get('value').number(), max: kwargs.get('value').number() }),
  ),
  column_values_to_match_regex: eachValue((value, kwargs) => matches(value, search(kwargs.get('regex')))),
  column_values_to_not_match_regex: eachValue((value, kwargs) => notMatches(value, search(kwargs.get('regex')))),
  column_values_to_match_regex_list: eachValue((value, kwargs) =>
    anyOrAll(
      kwargs,
      kwargs
        .get('regex_list')
        .someItems()
        .map((item) => isMatch(value, search(item))),
    ),
  ),
  column_values_to_not_match_regex_list: eachValue((value, kwargs) => ({
    fails: or(
      ...kwargs
        .get('regex_list')
        .someItems()
        .map((item) => isMatch(value, search(item))),
    ),
  })),
  column_values_to_match_like_pattern: eachValue((value, kwargs) =>
    unlessFalse(like(value, kwargs.get('like_pattern'), kwargs)),
  ),
  column_values_to_not_match_like_pattern: eachValue((value, kwargs) => ({
    fails: like(value, kwargs.get('like_pattern'), kwargs),
  })),
  column_values_to_match_like_pattern_list: eachValue((value, kwargs) =>
    anyOrAll(
      kwargs,
      kwargs
        .get('like_pattern_list')
        .someItems()
        .map((item) => like(value, item, kwargs)),
    ),
  ),
  column_values_to_not_match_like_pattern_list: eachValue((value, kwargs) => ({
    fails: or(
      ...kwargs
        .get('like_pattern_list')
        .someItems()
        .map((item) => like(value, item, kwargs)),
    ),
  })),
  column_values_to_match_strftime_format: eachValue((value, kwargs) =>
    matchesStrftime(value, kwargs.get('strftime_format').text()),
  ),
  column_values_to_be_json_parseable: eachValue((value) => ({
    fails: or(q`CHECK_JSON(${value}) IS NOT NULL`, q`TRIM(${value}) = ''`),
  })),
  column_values_to_be_increasing: inFileOrder,
  column_values_to_be_decreasing: inFileOrder,
  column_values_to_not_be_outliers: notOutliers,
  column_value_z_scores_to_be_less_than(expectation) {
    const threshold = expectation.kwargs.get('threshold').number();
    const score = q`(X - MEAN) / NULLIF(SPREAD, 0)`;
    const both = expectation.kwargs.get('double_sided').flag(true);
    return againstColumn(
      expectation,
      moments(expectation),
      both ? q`ABS(${score}) >= ${Math.abs(threshold)}` : q`${score} >= ${threshold}`,
    );
  },

  column_pair_values_to_be_equal: ofPair((a, b) => q`${a} = ${b}`),
  column_pair_values_a_to_be_greater_than_b: ofPair((a, b, kwargs) =>
    kwargs.get('or_equal').flag() ? q`${a} >= ${b}` : q`${a} > ${b}`,
  ),
  column_pair_values_to_be_in_set: ofPair((a, b, kwargs) => {
    const pairs = kwargs
      .get('value_pairs_set')
      .someItems()
      .map((pair) => pair.scalars());
    return or(...pairs.map(([x = null, y = null]) => q`(EQUAL_NULL(${a}, ${x}) AND EQUAL_NULL(${b}, ${y}))`));
  }),
  compound_columns_to_be_unique: (expectation) => unique(expectation, listed(expectation), skipping(expectation)),
  multicolumn_sum_to_equal: ofColumns((values, kwargs) =>
    everyRow(q`${joined(values, ' + ')} = ${kwargs.get('sum_total').number()}`),
  ),
  multicolumn_values_to_be_equal: ofColumns((values) => allDiffer(values, (a, b) => not(q`EQUAL_NULL(${a}, ${b})`))),
  multicolumn_values_to_be_unique: differWithinRow,
  select_column_values_to_be_unique_within_record: differWithinRow,
  unexpected_rows_expectation: ({ kwargs, scope }) =>
    judged(
      rowsOf(
        authoredQuery(
          kwargs
            .get('unexpected_rows_query')
            .text()
            .replaceAll('{batch}', () => scope.table),
        ),
      ),
    ),
};
