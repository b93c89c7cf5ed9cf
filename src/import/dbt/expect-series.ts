// dbt-expectations' tests of series. Names lack their `expect_`, and `scope` includes `row_condition`.
// Means are of FLOATs, because over a window Snowflake cuts a NUMBER's mean off after three more decimals.
import { operandOf } from '../draft/authored.js';
import { and, type Expr, from, lines, q, word } from '../draft/expr.js';
import { rowsOf } from '../draft/measure.js';
import { type Call, Handle } from '../draft/rule.js';
import { columnIn, condition, datePart, type Lowered, operands, query, type Test, type Tests } from './test.js';

function withinDeviations(test: Test): Lowered {
  const { args, scope } = test;
  const groups = operands(args.get('group_by'));
  return query(
    q`SELECT * FROM (SELECT ${[...groups, q`SUM(${columnIn(test)}) AS TOTAL`]} ${from(scope, groups)})`,
    q`QUALIFY ABS(TOTAL - AVG(TOTAL::FLOAT) OVER ()) / NULLIF(STDDEV(TOTAL) OVER (), 0) > ${args.get('sigma_threshold').number(3)}`,
  );
}

function withinMovingDeviations(test: Test): Lowered {
  const { args, scope } = test;
  const period = datePart(args.get('period'), 'day');
  const start = q`DATE_TRUNC(${period}, ${operandOf(args.get('date_column_name').text())})`;
  const groups = operands(args.get('group_by'));
  const keys = groups.map((_, at) => word(`K${at + 1}`));
  const order = keys.length > 0 ? q`PARTITION BY ${keys} ORDER BY BEGAN` : q`ORDER BY BEGAN`;
  const scaled = (value: Expr): Expr =>
    args.get('take_logs').flag(true) ? q`COALESCE(LN(NULLIF(${value}, 0)), 0)` : q`COALESCE(${value}, 0)`;
  const earlier = scaled(q`LAG(TOTAL, ${args.get('lookback_periods').number(1)}) OVER (${order})`);
  const tested = args.get('take_diffs').flag(true) ? q`${scaled(q`TOTAL`)} - ${earlier}` : scaled(q`TOTAL`);
  const trend = q`OVER (${order} ROWS BETWEEN ${args.get('trend_periods').number(7)} PRECEDING AND 1 PRECEDING)`;
  const sigma = args.get('sigma_threshold').number(3);
  const [low, high] = [
    args.get('sigma_threshold_lower').number(0) || -sigma,
    args.get('sigma_threshold_upper').number(0) || sigma,
  ];
  const current = q`DATE_TRUNC(${period}, SYSDATE())`;
  const totals = [
    q`${start} AS BEGAN`,
    ...groups.map((group, at) => q`${group} AS ${keys[at] as Expr}`),
    q`SUM(${columnIn(test)}) AS TOTAL`,
  ];
  return query(
    q`WITH TOTALS AS (SELECT ${totals}`,
    q`  ${from(scope, [start, ...groups])}),`,
    q`TESTED AS (SELECT *, ${tested} AS X FROM TOTALS),`,
    q`SCORED AS (SELECT *, (X - AVG(X::FLOAT) ${trend})`,
    q`  / NULLIF(STDDEV(X) ${trend}, 0) AS SIGMA FROM TESTED)`,
    q`SELECT * FROM SCORED WHERE SIGMA NOT BETWEEN ${low} AND ${high}`,
    q`  AND BEGAN >= DATEADD(${period}, ${-args.get('test_periods').number(14)}, ${current}) AND BEGAN < ${current}`,
  );
}

/** dbt counts other periods from the first row's midnight, and takes the day of an instant by the session's zone. */
function asNoGaps({ args, scope }: Test, { column }: Expr): Call | undefined {
  const isDaily = /^days?$/i.test(args.get('date_part').optionalText() ?? 'day');
  const isNarrowed = ['test_start_date', 'test_end_date', 'exclusion_condition'].some((key) => args.get(key).given);
  if (column === undefined || !isDaily || isNarrowed) return undefined;
  const options = { every: '1 day', where: scope.where };
  return { method: 'noGaps', args: [new Handle(column)], options, needs: { column, types: ['date', 'timestampNtz'] } };
}

/** The periods, from the first day up to the last, that have no row. */
function everyPeriod(test: Test): Lowered {
  const { args, scope } = test;
  const moment = operandOf(args.get('date_col').text());
  const part = datePart(args.get('date_part'), 'day');
  const step = args.get('interval').number(1);
  const day = (key: string, otherwise: Expr): Expr => q`${args.get(key).optionalText() ?? otherwise}::TIMESTAMP_NTZ`;
  const [first, last] = [
    day('test_start_date', q`MIN(${moment}::DATE)`),
    day('test_end_date', q`MAX(${moment}::DATE)`),
  ];
  // The name by which `exclusion_condition` knows the period.
  const period = q`DATE_${part}`;
  const began = q`DATE_TRUNC(${part}, ${moment})::TIMESTAMP_NTZ`;
  const bucket =
    step === 1 ? began : q`DATEADD(${part}, -MOD(DATEDIFF(${part}, SPAN_START, ${moment}), ${step}), ${began})`;
  const missing = lines(
    q`WITH SPAN AS (SELECT ${first} AS SPAN_START, ${last} AS SPAN_END, COUNT(*) AS ROW_COUNT`,
    q`  ${from(scope)}),`,
    q`PERIODS AS (SELECT DATEADD(${part}, F.VALUE::INT, SPAN_START) AS ${period}`,
    q`  FROM SPAN, LATERAL FLATTEN(INPUT => ARRAY_GENERATE_RANGE(0, DATEDIFF(${part}, SPAN_START, SPAN_END), ${step})) AS F),`,
    q`SEEN AS (SELECT DISTINCT ${bucket} AS BEGAN`,
    q`  FROM (SELECT * ${from(scope)}), SPAN)`,
    q`SELECT ${period} FROM PERIODS LEFT JOIN SEEN ON BEGAN = ${period}`,
    q`WHERE ${and(q`BEGAN IS NULL`, condition(args.get('exclusion_condition')))}`,
  );
  return { failures: rowsOf(missing, step === 1 ? asNoGaps(test, moment) : undefined) };
}

export const SERIES_TESTS: Tests = {
  column_values_to_be_within_n_stdevs: withinDeviations,
  column_values_to_be_within_n_moving_stdevs: withinMovingDeviations,
  row_values_to_have_data_for_every_n_datepart: everyPeriod,
};
