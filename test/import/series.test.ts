// dbt's tests of ranges and periods, where noOverlaps and noGaps mean the same.
import { expect, test } from 'vitest';
import { importText, verdictsOf } from './support.js';

const RANGES = 'dbt_utils.mutually_exclusive_ranges';
const PERIODS = 'dbt_expectations.expect_row_values_to_have_data_for_every_n_datepart';
const ends = { lower_bound_column: 'began', upper_bound_column: 'ended' };

const TESTS = {
  overlapping: [RANGES, ends, 'fail', ['noOverlaps', 'everyRow']],
  apart: [RANGES, { ...ends, partition_by: 'id', config: { where: 'id < 3' } }, 'pass', ['noOverlaps', 'everyRow']],
  open: [RANGES, { ...ends, partition_by: 'id' }, 'fail', ['noOverlaps', 'everyRow']],
  text: [RANGES, { ...ends, upper_bound_column: 'note', config: { where: 'id = 2' } }, 'pass', ['noRows', 'everyRow']],
  seamless: [RANGES, { ...ends, gaps: 'not_allowed' }, 'fail', ['noRows']],
  daily: [PERIODS, { date_col: 'began' }, 'fail', ['noGaps']],
  early: [PERIODS, { date_col: 'began', row_condition: 'id < 3' }, 'pass', ['noGaps']],
  bounded: [PERIODS, { date_col: 'began', test_end_date: '2026-04-03' }, 'pass', ['noRows']],
};

const SETUP = `CREATE TABLE STAYS (ID NUMBER, BEGAN DATE, ENDED DATE, NOTE VARCHAR);
  INSERT INTO STAYS VALUES (1, '2026-04-01', '2026-04-02', NULL), (1, '2026-04-02', '2026-04-04', NULL),
    (2, '2026-04-03', '2026-04-04', '2026-04-04'), (3, '2026-04-06', NULL, NULL)`;

test('they become those checks, and keep their verdicts', async () => {
  const data_tests = Object.entries(TESTS).map(([name, [macro, args]]) => ({ [macro]: { name, ...args } }));
  const models = [{ name: 'stays', columns: [{ name: 'note', data_type: 'varchar' }], data_tests }];
  const result = await importText({ 'schema.yml': { models } }, { defaults: ['SHOP', 'SALES'] });
  const written = result.files.flatMap(({ rules }) => rules);
  const methodOf = (rule) => written.find(({ sources }) => sources.includes(rule)).call.method;
  expect(verdictsOf(result, SETUP).map(({ name, verdict, rules }) => [name, verdict, rules.map(methodOf)])).toEqual(
    Object.entries(TESTS).map(([name, [, , ...expected]]) => [name, ...expected]),
  );
});

// The last of 0, 0, 1 is 1.1547 deviations above their mean, and 1.1553 above a mean that is cut off at 0.333.
test('a mean over a window keeps its decimals', async () => {
  const common = { column_name: 'n', sigma_threshold: 1.155 };
  const moving = {
    ...common,
    date_column_name: 'day',
    trend_periods: 3,
    test_periods: 1,
    take_logs: false,
    take_diffs: false,
  };
  const data_tests = [
    {
      'dbt_expectations.expect_column_values_to_be_within_n_stdevs': {
        ...common,
        group_by: ['day'],
        row_condition: 'ago > 1',
      },
    },
    { 'dbt_expectations.expect_column_values_to_be_within_n_moving_stdevs': moving },
  ];
  const result = await importText(
    { 'schema.yml': { models: [{ name: 'days', data_tests }] } },
    { defaults: ['SHOP', 'SALES'] },
  );
  const setup = `CREATE TABLE DAYS AS SELECT AGO, N, SYSDATE()::DATE - AGO AS DAY
    FROM (VALUES (4, 0), (3, 0), (2, 1), (1, 1)) v (AGO, N)`;
  expect(verdictsOf(result, setup).map(({ verdict }) => verdict)).toEqual(['pass', 'pass']);
});
