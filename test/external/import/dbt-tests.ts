// Generic tests, as [macro, arguments, config].
import { COLUMN_NAMES, range } from './data.js';

type Written = [string, object, object?];

const STATUSES = ['open', 'paid', 'sent'];
const CLEAN = "source('shop', 'clean')";
const parent = { column_name: 'customer_id', to: "source('shop', 'customers')", field: 'id' };

/** With each of these limits, to show that both count the same thing. */
function counted(macro: string, args: object, limits = [0, 1, 2, 4]): Written[] {
  return limits.map((most) => [macro, args, { error_if: `>${most}` }]);
}

export const BUILT_IN: Written[] = [
  ...counted('not_null', { column_name: 'status' }),
  ...counted('unique', { column_name: 'id' }),
  ...counted('accepted_values', { column_name: 'status', values: STATUSES }, range(0, 4)),
  ...counted('relationships', parent),
  ['accepted_values', { column_name: 'customer_id', values: [1, 2, 3, 4, 5], quote: false }],
  ['accepted_values', { column_name: 'customer_id', values: [1, 2, 3, 4, 5] }],
  ['not_null', { column_name: 'id' }, { severity: 'warn' }],
  ['not_null', { column_name: 'amount' }, { severity: 'warn', warn_if: '>=2' }],
  ['not_null', { column_name: 'amount' }, { error_if: '=0', warn_if: '<3' }],
  ['not_null', { column_name: 'code' }, { error_if: '>3', warn_if: '>1', limit: 2 }],
  ['not_null', { column_name: 'email' }, { where: "status = 'open' or low > 300" }],
  ['not_null', { column_name: 'email' }, { fail_calc: 'cast((count(*)=0) as int)' }],
  ['unique', { column_name: "status || '-' || id" }],
  ['relationships', parent, { where: 'customer_id < 99' }],
];

const UTILS: Written[] = [
  ...counted('unique_combination_of_columns', { combination_of_columns: ['id', 'status'] }, [0, 1]),
  ['unique_combination_of_columns', { combination_of_columns: ['amount'] }, { where: 'amount is null' }],
  ...counted('not_accepted_values', { column_name: 'status', values: ['lost', 'OPEN'] }, [0, 1, 2]),
  ...counted('expression_is_true', { expression: 'low < high' }),
  ['expression_is_true', { column_name: 'amount', expression: '> 0' }],
  ['accepted_range', { column_name: 'amount', min_value: -5, max_value: 1000, inclusive: false }],
  ['accepted_range', { column_name: 'high', min_value: 'low' }],
  ['at_least_one', { column_name: 'amount' }],
  ['at_least_one', { column_name: 'amount', group_by_columns: ['id'] }],
  ['not_constant', { column_name: 'status', group_by_columns: ['customer_id'] }],
  ['not_empty_string', { column_name: 'code' }],
  ['not_empty_string', { column_name: 'code', trim_whitespace: false }],
  ['not_null_proportion', { column_name: 'status', at_least: 0.96 }],
  ['cardinality_equality', { column_name: 'status', to: CLEAN, field: 'status' }],
  ...counted('equal_rowcount', { compare_model: CLEAN }, [0, 10]),
  ['equal_rowcount', { compare_model: CLEAN, group_by_columns: ['status'] }],
  ['fewer_rows_than', { compare_model: CLEAN }],
  ...counted('equality', { compare_model: CLEAN, compare_columns: ['id', 'status'] }, [0, 24, 26, 30]),
  ['equality', { compare_model: CLEAN }],
  ['equality', { compare_model: CLEAN, exclude_columns: ['loaded_at'], precision: 1 }],
  ...['allowed', 'not_allowed', 'required'].map((gaps) => [
    'mutually_exclusive_ranges',
    { lower_bound_column: 'low', upper_bound_column: 'high', gaps },
  ]),
  ['recency', { field: 'loaded_at', datepart: 'day', interval: 2 }],
  ['recency', { field: 'loaded_at', datepart: 'day', interval: 4, group_by_columns: ['status'] }],
  ['recency', { field: 'loaded_at', datepart: 'day', interval: 3, ignore_time_component: true }],
  ['relationships_where', { ...parent, from_condition: 'customer_id < 5', to_condition: "region = 'north'" }],
  ['relationships_where', { ...parent, to_condition: "region = 'north'" }],
  ['sequential_values', { column_name: 'low', interval: 10 }],
  ['sequential_values', { column_name: 'loaded_at', interval: 12, datepart: 'hour' }],
];

const status = { column_name: 'status' };
const amount = { column_name: 'amount' };
const code = { column_name: 'code' };

const EXPECTATIONS: Written[] = [
  ...counted('column_values_to_be_in_set', { ...status, value_set: STATUSES }, [0, 5, 8, 10]),
  ['column_values_to_be_in_set', { ...status, value_set: [...STATUSES, 'lost', 'OPEN', ''] }],
  ...counted('column_distinct_values_to_be_in_set', { ...status, value_set: STATUSES }, [0, 3, 4]),
  ['column_values_to_not_be_in_set', { ...status, value_set: ['lost'] }],
  ['column_distinct_values_to_contain_set', { ...status, value_set: ['open', 'lost'] }],
  ['column_distinct_values_to_equal_set', { ...status, value_set: STATUSES }],
  ['column_values_to_not_be_null', { ...status, row_condition: 'low > 200' }],
  ['column_values_to_be_null', status],
  ['column_values_to_be_unique', { column_name: 'id' }],
  ['column_values_to_be_between', { ...amount, min_value: 0, strictly: true }],
  ['column_values_to_be_increasing', { column_name: 'high', sort_column: 'loaded_at', row_condition: 'high > 15' }],
  ['column_values_to_be_decreasing', { column_name: 'high', sort_column: 'loaded_at', step: 10 }],
  ['column_values_to_have_consistent_casing', status],
  ['column_values_to_have_consistent_casing', { column_name: 'email' }],
  ['column_value_lengths_to_be_between', { ...code, min_value: 1, max_value: 8, strictly: true }],
  ['column_value_lengths_to_equal', { ...code, value: 6 }],
  ...counted('column_values_to_match_regex', { ...code, regex: 'AB-[0-9]{3}' }, [0, 3, 5]),
  ['column_values_to_not_match_regex', { ...code, regex: '[a-z]' }],
  ['column_values_to_match_regex_list', { ...code, regex_list: ['^AB', '[0-9]$'], match_on: 'all' }],
  ['column_values_to_not_match_regex_list', { ...code, regex_list: ['^x', 'x$'] }],
  ['column_values_to_match_like_pattern', { ...code, like_pattern: 'AB-___' }],
  ['column_values_to_not_match_like_pattern_list', { ...code, like_pattern_list: ['x%', 'a%'], match_on: 'all' }],
  ['column_pair_values_A_to_be_greater_than_B', { column_A: 'high', column_B: 'low + 10', or_equal: true }],
  ['column_pair_values_to_be_equal', { column_A: 'high', column_B: 'low + 10' }],
  [
    'column_pair_values_to_be_in_set',
    { column_A: 'low', column_B: 'high', value_pairs_set: [[0, 10]], row_condition: 'id = 1' },
  ],
  ['compound_columns_to_be_unique', { column_list: ['id', 'status'], ignore_row_if: 'any_value_is_missing' }],
  ['select_column_values_to_be_unique_within_record', { column_list: ['low', 'high'] }],
  ['multicolumn_sum_to_equal', { column_list: ['low', 'high'], sum_total: 16000 }],
  ...['min', 'max', 'mean', 'median', 'stdev'].map((name) => [
    `column_${name}_to_be_between`,
    { ...amount, min_value: 10, max_value: 39.25 },
  ]),
  ['column_sum_to_be_between', { ...amount, min_value: 250, group_by: ['customer_id'] }],
  ['column_quantile_values_to_be_between', { ...amount, quantile: 0.9, min_value: 60, max_value: 63 }],
  ['column_unique_value_count_to_be_between', { ...status, min_value: 1, max_value: 3 }],
  ['column_proportion_of_unique_values_to_be_between', { column_name: 'id', min_value: 0.9 }],
  ['column_distinct_count_to_equal', { ...status, value: 3 }],
  ['column_distinct_count_to_be_greater_than', { ...status, value: 3 }],
  ['column_distinct_count_to_equal_other_table', { ...status, compare_model: CLEAN }],
  ['column_most_common_value_to_be_in_set', { ...status, value_set: ['paid'], top_n: 1 }],
  ['table_row_count_to_be_between', { min_value: 35 }],
  ['table_row_count_to_equal', { value: 8, group_by: ['customer_id'] }],
  ['table_row_count_to_equal_other_table', { compare_model: CLEAN }],
  ['table_row_count_to_equal_other_table_times_factor', { compare_model: CLEAN, factor: 0.75 }],
  [
    'table_aggregation_to_equal_other_table',
    { expression: 'sum(low)', compare_model: CLEAN, group_by: ['customer_id'], tolerance_percent: 0.5 },
  ],
  ['column_values_to_be_within_n_stdevs', { ...amount, group_by: ['id'], sigma_threshold: 2 }],
  ['column_values_to_be_within_n_moving_stdevs', { ...amount, date_column_name: 'loaded_at', sigma_threshold: 6 }],
  ['row_values_to_have_recent_data', { column_name: 'loaded_at', datepart: 'day', interval: 2 }],
  [
    'grouped_row_values_to_have_recent_data',
    { timestamp_column: 'loaded_at', group_by: ['customer_id'], datepart: 'day', interval: 4 },
  ],
  ...counted('row_values_to_have_data_for_every_n_datepart', { date_col: 'loaded_at', date_part: 'day' }, [0, 15, 20]),
  ['row_values_to_have_data_for_every_n_datepart', { date_col: 'loaded_at', date_part: 'day', interval: 20 }],
  ['column_to_exist', { column_name: 'other' }],
  ['column_values_to_be_of_type', { ...status, column_type: 'varchar' }],
  ['column_values_to_be_of_type', { ...status, column_type: 'date' }],
  ['table_columns_to_contain_set', { column_list: ['id', 'code'] }],
  ['table_columns_to_not_contain_set', { column_list: ['code'] }],
  ['table_columns_to_match_set', { column_list: COLUMN_NAMES.toReversed() }],
  ['table_columns_to_match_ordered_list', { column_list: COLUMN_NAMES.toReversed() }],
  ['table_column_count_to_equal', { value: 10 }],
];

export const OF_PACKAGES: Written[] = [
  ...UTILS.map(([macro, ...rest]) => [`dbt_utils.${macro}`, ...rest]),
  ...EXPECTATIONS.map(([macro, ...rest]) => [`dbt_expectations.expect_${macro}`, ...rest]),
];
