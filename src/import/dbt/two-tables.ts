// dbt-utils' and dbt-expectations' comparisons of one table with another.
import { authored, operandOf } from '../draft/authored.js';
import { and, columnNamed, type Expr, from, lines, narrowed, q, type Scope, word } from '../draft/expr.js';
import { differences } from '../draft/keys.js';
import { judged, queryMetric, rowsOf } from '../draft/measure.js';
import { exactName } from '../draft/names.js';
import { NUMERIC } from '../draft/row-tests.js';
import type { Item } from '../source/item.js';
import { condition, type Lowered, operands, otherTable, query, type Test, type Tests } from './test.js';

interface Side {
  readonly scope: Scope;
  readonly value: Expr;
  readonly groups: readonly Expr[];
}

/** `FROM` the aggregates of two tables, as A.V and B.V, paired by group. */
function paired(a: Side, b: Side, join: Expr): Expr {
  const select = ({ scope, value, groups }: Side): Expr => {
    const keys = groups.map((group, at) => q`${group} AS ${word(`K${at + 1}`)}`);
    return q`(SELECT ${[...keys, q`${value} AS V`]} ${from(scope, groups)})`;
  };
  const equal = and(...a.groups.map((_, at) => word(`A.K${at + 1} = B.K${at + 1}`)));
  const other = a.groups.length === 0 ? q`CROSS JOIN ${select(b)} AS B` : q`${join} ${select(b)} AS B ON ${equal}`;
  return lines(q`FROM ${select(a)} AS A`, other);
}

/** dbt-utils compares only the groups that both tables have, so an empty table passes. */
export function rowCountGap({ args, scope }: Test, gap: Expr): Lowered {
  const side = { value: q`COUNT(*)`, groups: operands(args.get('group_by_columns')) };
  const pairs = paired({ ...side, scope }, { ...side, scope: otherTable(args.get('compare_model')) }, q`JOIN`);
  const sum = lines(q`SELECT COALESCE(SUM(${gap}), 0)`, pairs, q`WHERE A.V > 0 AND B.V > 0`);
  return { failures: queryMetric(sum) };
}

/** `scope` is before `row_condition`, which the other table takes too unless it has its own. */
function equalAggregates({ args, scope }: Test, value: Expr, otherValue: Expr): Lowered {
  const other = args.get('compare_model').ifGiven(otherTable) ?? scope;
  const pairs = paired(
    { scope: narrowed(scope, condition(args.get('row_condition'))), value, groups: operands(args.get('group_by')) },
    {
      scope: narrowed(other, condition(args.get('compare_row_condition', 'row_condition'))),
      value: otherValue,
      groups: operands(args.get('compare_group_by', 'group_by')),
    },
    q`FULL JOIN`,
  );
  const gap = q`ABS(COALESCE(A.V, 0) - COALESCE(B.V, 0))`;
  const share = args.get('tolerance_percent').number(0);
  const fails = share ? q`${gap}::FLOAT / NULLIF(A.V, 0) > ${share}` : q`${gap} > ${args.get('tolerance').number(0)}`;
  return query(q`SELECT A.V, B.V AS OTHER`, pairs, q`WHERE ${fails}`);
}

function equalExpressions(test: Test): Lowered {
  const expressionOf = (item: Item): Expr => authored(item.text());
  const { args } = test;
  return equalAggregates(
    test,
    expressionOf(args.get('expression')),
    expressionOf(args.get('compare_expression', 'expression')),
  );
}

/** Each row as an object, which compares by name where the columns, or their types, are not known. */
function wholeRows(scope: Scope, only: readonly string[], except: readonly string[], places: number): Expr {
  let row = q`OBJECT_CONSTRUCT(*)`;
  if (only.length > 0) row = q`OBJECT_PICK(${row}, ${only})`;
  if (except.length > 0) row = q`OBJECT_DELETE(${row}, ${except})`;
  const objects = q`SELECT DISTINCT ${row} AS FIELDS ${from(scope)}`;
  if (!places) return objects;
  const isNumber = q`TYPEOF(F.VALUE) IN ('INTEGER', 'DECIMAL', 'DOUBLE')`;
  const cell = q`IFF(${isNumber}, TO_VARIANT(ROUND(F.VALUE::NUMBER(28, 6), ${places})), F.VALUE)`;
  return lines(
    q`SELECT OBJECT_AGG(F.KEY, ${cell}) AS ROUNDED`,
    q`FROM (${objects}), LATERAL FLATTEN(INPUT => FIELDS) AS F GROUP BY FIELDS`,
  );
}

export function equality({ args, scope, project }: Test): Lowered {
  const names = (key: string): string[] =>
    args
      .get(key)
      .items()
      .map((item) => exactName(item.text()));
  const [only, except, places] = [names('compare_columns'), names('exclude_columns'), args.get('precision').number(0)];
  const listed = project.columnsOf(scope.table);
  const columns = only.length > 0 ? only : listed?.filter((name) => !except.includes(name));
  const cell = (name: string): Expr => {
    const type = project.draft.table(scope.table).types.get(name)?.type ?? 'any';
    return places && NUMERIC.includes(type)
      ? q`ROUND(${columnNamed(name)}::NUMBER(28, 6), ${places})`
      : columnNamed(name);
  };
  const select = (each: Scope): Expr =>
    columns && (listed || !places)
      ? q`SELECT ${columns.map(cell)} ${from(each)}`
      : wholeRows(each, only, except, places);
  const differing = differences(select(scope), select(otherTable(args.get('compare_model'))));
  return {
    failures: queryMetric(lines(q`SELECT COUNT(*) + COALESCE(ABS(SUM(SIDE)), 0) FROM (`, differing, q`)`)),
    plain: judged(rowsOf(differing)),
  };
}

function equalRowCounts(test: Test): Lowered {
  const factor = test.args.get('factor').number(1);
  return equalAggregates(test, q`COUNT(*)`, factor === 1 ? q`COUNT(*)` : q`COUNT(*) * ${factor}`);
}

/** dbt-expectations' names, without `expect_`. */
export const COMPARISON_TESTS: Tests = {
  equal_expression: equalExpressions,
  table_aggregation_to_equal_other_table: equalExpressions,
  table_row_count_to_equal_other_table: equalRowCounts,
  table_row_count_to_equal_other_table_times_factor: equalRowCounts,
  column_distinct_count_to_equal_other_table(test) {
    const count = (item: Item): Expr => q`COUNT(DISTINCT ${operandOf(item.text())})`;
    return equalAggregates(
      test,
      count(test.args.get('column_name')),
      count(test.args.get('compare_column_name', 'column_name')),
    );
  },
};
