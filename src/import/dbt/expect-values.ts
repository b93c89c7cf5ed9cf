// dbt-expectations' tests of each row. Names lack their `expect_`, and `scope` includes `row_condition`.
import { authored, operandOf } from '../draft/authored.js';
import { and, type Expr, from, narrowed, not, or, over, q } from '../draft/expr.js';
import { present, repeatedKeys, type Skipping } from '../draft/keys.js';
import { failingRows } from '../draft/measure.js';
import { type Pattern, portablePattern } from '../draft/patterns.js';
import {
  allDiffer,
  failingNulls,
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
import { type Item, Unusable } from '../source/item.js';
import {
  columnIn,
  distinctValues,
  failingGroups,
  keyIn,
  type Lowered,
  operands,
  pasted,
  pastedText,
  query,
  rangeIn,
  rows,
  type Test,
  type Tests,
  valuesIn,
} from './test.js';

function setOf({ args }: Test): ReturnType<typeof valuesIn> {
  return valuesIn(args.get('value_set'), args.get('quote_values'));
}

function patternOf({ args }: Test, item: Item): Pattern {
  const flags = args.get('flags').optionalText() ?? '';
  if (/[^cie]/.test(flags)) throw new Unusable(`No check takes the pattern flags "${flags}".`);
  const source = args.get('is_raw').flag() ? item.text() : pastedText(item);
  return portablePattern(source, { partial: true, ignoreCase: flags.lastIndexOf('i') > flags.lastIndexOf('c') });
}

/** A row passes when any condition holds or, with `match_on: all`, each does. */
function anyOrAll(test: Test, key: string, conditionOf: (item: Item) => Expr): Lowered {
  const combine = test.args.get('match_on').optionalText() === 'all' ? and : or;
  return rows(test, unlessFalse(combine(...test.args.get(key).someItems().map(conditionOf))));
}

function like(test: Test, item: Item): Expr {
  return q`${columnIn(test)} LIKE ${pastedText(item)}`;
}

function pairOf({ args }: Test): [Expr, Expr] {
  return [operandOf(args.get('column_A').text()), operandOf(args.get('column_B').text())];
}

function skipping({ args }: Test): Skipping {
  const choices = { all_values_are_missing: 'all', any_value_is_missing: 'any' } as const;
  return args.get('ignore_row_if').choice(choices, 'all_values_are_missing');
}

function monotonic(test: Test, rising: boolean): Lowered {
  const { args, scope } = test;
  const value = columnIn(test);
  const order = args.get('sort_column').ifGiven((item) => authored(item.text())) ?? value;
  const previous = q`LAG(${value}) ${over(operands(args.get('group_by')), order)}`;
  const [low, high] = rising ? [previous, value] : [value, previous];
  const step = args.get('step').number(0);
  const inOrder = args.get('strictly').flag(true) ? q`${low} < ${high}` : q`${low} <= ${high}`;
  return query(
    q`SELECT * ${from(scope)}`,
    q`QUALIFY ${not(and(inOrder, step ? q`${high} - ${low} = ${step}` : undefined))}`,
  );
}

function strictRange(test: Test): ReturnType<typeof rangeIn> {
  return rangeIn(test, test.args.get('strictly').flag());
}

export const VALUE_TESTS: Tests = {
  column_values_to_not_be_null: (test) => rows(test, notNull(columnIn(test))),
  column_values_to_be_null: (test) => rows(test, { fails: q`${columnIn(test)} IS NOT NULL` }),
  column_values_to_be_unique: (test) => ({ failures: repeatedKeys(test.scope, [columnIn(test)], 'all') }),
  column_values_to_be_between: (test) => rows(test, inRange(columnIn(test), strictRange(test))),
  column_values_to_be_in_set: (test) => rows(test, failingNulls(columnIn(test), oneOf(columnIn(test), setOf(test)))),
  column_values_to_not_be_in_set: (test) => rows(test, noneOf(columnIn(test), setOf(test))),
  column_distinct_values_to_be_in_set: (test) =>
    distinctValues(test, columnIn(test), failingNulls(columnIn(test), oneOf(columnIn(test), setOf(test)))),
  column_values_to_be_increasing: (test) => monotonic(test, true),
  column_values_to_be_decreasing: (test) => monotonic(test, false),

  column_value_lengths_to_be_between: (test) => rows(test, lengthInRange(columnIn(test), strictRange(test))),
  column_value_lengths_to_equal(test) {
    const length = pasted(test.args.get('value'));
    return rows(test, lengthInRange(columnIn(test), { min: length, max: length }));
  },
  column_values_to_match_regex: (test) => rows(test, matches(columnIn(test), patternOf(test, test.args.get('regex')))),
  column_values_to_not_match_regex: (test) =>
    rows(test, notMatches(columnIn(test), patternOf(test, test.args.get('regex')))),
  column_values_to_match_regex_list: (test) =>
    anyOrAll(test, 'regex_list', (item) => isMatch(columnIn(test), patternOf(test, item))),
  column_values_to_not_match_regex_list: (test) =>
    anyOrAll(test, 'regex_list', (item) => not(isMatch(columnIn(test), patternOf(test, item)))),
  column_values_to_match_like_pattern: (test) => rows(test, unlessFalse(like(test, test.args.get('like_pattern')))),
  column_values_to_not_match_like_pattern: (test) => rows(test, { fails: like(test, test.args.get('like_pattern')) }),
  column_values_to_match_like_pattern_list: (test) => anyOrAll(test, 'like_pattern_list', (item) => like(test, item)),
  column_values_to_not_match_like_pattern_list: (test) =>
    anyOrAll(test, 'like_pattern_list', (item) => not(like(test, item))),

  column_pair_values_A_to_be_greater_than_B(test) {
    const [a, b] = pairOf(test);
    return rows(test, { fails: test.args.get('or_equal').flag() ? q`${a} < ${b}` : q`${a} <= ${b}` });
  },
  column_pair_values_to_be_equal(test) {
    const [a, b] = pairOf(test);
    return rows(test, { fails: q`${a} <> ${b}` });
  },
  column_pair_values_to_be_in_set(test) {
    const [a, b] = pairOf(test);
    const isPair = (pair: Item): Expr => {
      const [x, y, ...more] = pair.items();
      if (x === undefined || y === undefined || more.length > 0) throw pair.wrong('a pair');
      return q`(${a} = ${pasted(x)} AND ${b} = ${pasted(y)})`;
    };
    return rows(test, unlessFalse(or(...test.args.get('value_pairs_set').someItems().map(isPair))));
  },
  compound_columns_to_be_unique: (test) => ({
    failures: repeatedKeys(test.scope, keyIn(test, 'column_list'), skipping(test)),
  }),
  select_column_values_to_be_unique_within_record(test) {
    const values = keyIn(test, 'column_list');
    // The package counts distinct hashes of text, so a NULL makes a row fall short.
    const differ = allDiffer(values, (a, b) => q`${a}::TEXT = ${b}::TEXT`);
    const fails = or(...values.map((value) => q`${value} IS NULL`), differ.fails);
    return { failures: failingRows(narrowed(test.scope, present(values, skipping(test))), { fails }) };
  },
  expression_is_true(test) {
    const { args, scope } = test;
    const expression = authored(args.get('expression').text());
    const holds =
      args.get('test_condition').ifGiven((item) => q`(${expression}) ${authored(item.text())}`) ?? expression;
    const groups = operands(args.get('group_by_columns'));
    if (groups.length > 0) return { failures: failingGroups(scope, groups, not(holds)) };
    // The expression may be of a row or of the table.
    return query(q`SELECT * FROM (SELECT ${holds} AS HOLDS ${from(scope)}) WHERE NOT HOLDS`);
  },
};
