// The expectations on keys, and on several columns of a row.
import { columnOf } from '../draft/authored.js';
import { type Expr, joined, narrowed, not, or, q } from '../draft/expr.js';
import { present, repeatedKeys, repeatedRows, type Skipping } from '../draft/keys.js';
import { judged, type RowTest } from '../draft/measure.js';
import { allDiffer, everyRow } from '../draft/row-tests.js';
import type { Rule } from '../draft/rule.js';
import { type Item } from '../source/item.js';
import { columnIn, eachRow, type Expectation, type Expectations, leeway, mostly } from './expectation.js';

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

const differWithinRow = ofColumns((values) => allDiffer(values, (a, b) => q`EQUAL_NULL(${a}, ${b})`));

export const COLUMNS_EXPECTATIONS: Expectations = {
  column_values_to_be_unique: (expectation) => unique(expectation, [columnIn(expectation)], 'any'),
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
};
