import { join } from 'node:path';
import { test } from 'vitest';
import { importFiles } from '../../../src/import/import-files.js';
import { tempFolder } from '../../support/folder.js';
import { COLUMN_NAMES, expectSameVerdicts, ROWS, TABLES } from './data.js';
import { runPeer } from './peers.js';

const STATUSES = ['open', 'paid', 'sent'];
const pair = { column_A: 'high', column_B: 'low' };

const OF_ROWS = [
  ['column_values_to_not_be_null', { column: 'status' }],
  ['column_values_to_be_unique', { column: 'id' }],
  ['column_values_to_be_in_set', { column: 'status', value_set: STATUSES }],
  ['column_values_to_not_be_in_set', { column: 'status', value_set: ['lost', ''] }],
  ['column_values_to_be_between', { column: 'amount', min_value: 0, max_value: 999, strict_min: true }],
  ['column_values_to_match_regex', { column: 'code', regex: 'AB-\\d{3}' }],
  ['column_pair_values_a_to_be_greater_than_b', pair],
  ['compound_columns_to_be_unique', { column_list: ['id', 'status'] }],
];

const EXPECTATIONS = [
  ...OF_ROWS.flatMap(([type, kwargs]) => [1, 0.95, 0.9, 0.85, 0.8].map((mostly) => [type, { ...kwargs, mostly }])),
  ['column_values_to_be_null', { column: 'status', mostly: 0.03 }],
  ['column_values_to_not_match_regex', { column: 'code', regex: '^(?:x|a)' }],
  ['column_values_to_match_regex_list', { column: 'code', regex_list: ['^AB', '\\d{3}$'], match_on: 'all' }],
  ['column_values_to_match_regex_list', { column: 'code', regex_list: ['(?i)ab', '^ $'] }],
  ['column_values_to_not_match_regex_list', { column: 'code', regex_list: ['^x', '^ '] }],
  ['column_value_lengths_to_be_between', { column: 'code', min_value: 2, max_value: 6 }],
  ['column_value_lengths_to_equal', { column: 'status', value: 4 }],
  ...[1, 0.95, 0.9].map((mostly) => [
    'column_values_to_match_strftime_format',
    { column: 'day_text', strftime_format: '%Y-%m-%d', mostly },
  ]),
  ['column_values_to_be_json_parseable', { column: 'status' }],
  ['column_value_z_scores_to_be_less_than', { column: 'amount', threshold: 2, double_sided: true }],
  ['column_values_to_not_be_outliers', { column: 'amount', method: 'iqr', multiplier: 1.5 }],
  ['column_values_to_not_be_outliers', { column: 'low', method: 'std', multiplier: 2 }],
  ['column_pair_values_a_to_be_greater_than_b', { ...pair, or_equal: true, ignore_row_if: 'either_value_is_missing' }],
  ['column_pair_values_to_be_equal', { column_A: 'id', column_B: 'customer_id', mostly: 0.13 }],
  [
    'column_pair_values_to_be_in_set',
    {
      column_A: 'customer_id',
      column_B: 'status',
      value_pairs_set: [
        [1, 'open'],
        [2, 'open'],
      ],
      mostly: 0.2,
    },
  ],
  ['multicolumn_sum_to_equal', { column_list: ['low', 'high'], sum_total: 10, mostly: 0.03 }],
  ['select_column_values_to_be_unique_within_record', { column_list: ['low', 'high'] }],
  ['column_distinct_values_to_be_in_set', { column: 'status', value_set: STATUSES }],
  ['column_distinct_values_to_contain_set', { column: 'status', value_set: ['open', 'lost'] }],
  ['column_distinct_values_to_equal_set', { column: 'status', value_set: STATUSES }],
  ['column_most_common_value_to_be_in_set', { column: 'status', value_set: ['open'] }],
  ['column_most_common_value_to_be_in_set', { column: 'customer_id', value_set: [1, 2] }],
  ['column_most_common_value_to_be_in_set', { column: 'customer_id', value_set: [1, 2], ties_okay: true }],
  ['column_min_to_be_between', { column: 'amount', min_value: 0, strict_min: true }],
  ['column_max_to_be_between', { column: 'amount', max_value: 68.5 }],
  ['column_mean_to_be_between', { column: 'amount', min_value: 30, max_value: 45 }],
  ['column_median_to_be_between', { column: 'amount', min_value: 35, max_value: 40 }],
  ['column_stdev_to_be_between', { column: 'amount', min_value: 17.5, max_value: 17.6 }],
  ['column_sum_to_be_between', { column: 'amount', min_value: 1000, max_value: 2000 }],
  [
    'column_quantile_values_to_be_between',
    {
      column: 'amount',
      quantile_ranges: {
        quantiles: [0.1, 0.9],
        value_ranges: [
          [11, 20],
          [55, null],
        ],
      },
    },
  ],
  ['column_unique_value_count_to_be_between', { column: 'status', min_value: 1, max_value: 3 }],
  ['column_proportion_of_unique_values_to_be_between', { column: 'id', min_value: 0.9 }],
  ['column_proportion_of_non_null_values_to_be_between', { column: 'id', min_value: 0.97 }],
  ['table_row_count_to_be_between', { min_value: 1, max_value: 35 }],
  ['table_row_count_to_equal', { value: 0 }],
  ['table_column_count_to_equal', { value: 10 }],
  ['table_column_count_to_be_between', { max_value: 9 }],
  ['table_columns_to_match_ordered_list', { column_list: COLUMN_NAMES.toReversed() }],
  ['table_columns_to_match_set', { column_set: COLUMN_NAMES.toReversed() }],
  ['table_columns_to_match_set', { column_set: ['id'], exact_match: false }],
  ['table_columns_to_match_set', { column_set: ['id'] }],
  ['column_to_exist', { column: 'other' }],
  ...['status != "open"', 'status == "open" and low > 100'].map((row_condition) => [
    'column_values_to_not_be_null',
    { column: 'status', row_condition, condition_parser: 'pandas' },
  ]),
  [
    'column_values_to_be_between',
    {
      column: 'amount',
      min_value: 20,
      row_condition: { type: 'comparison', column: { name: 'low' }, operator: '>=', parameter: 100 },
    },
  ],
];

test('expectations keep their verdicts', async () => {
  const suites = TABLES.map((name) => {
    const expectations = EXPECTATIONS.map(([type, kwargs], at) => ({
      type: `expect_${type}`,
      kwargs,
      description: `${name} ${at}`,
    }));
    return [`${name}.suite.json`, JSON.stringify({ name, expectations })];
  });
  const folder = tempFolder({
    'rows.json': JSON.stringify({ rows: ROWS, columns: COLUMN_NAMES }),
    ...Object.fromEntries(suites),
  });
  const result = await importFiles(suites.map(([name]) => join(folder, name)));
  expectSameVerdicts('Great Expectations', result, await runPeer('gx', folder));
});
