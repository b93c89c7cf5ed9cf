import { benchFile, workFolder } from '../folders.js';
import { failsWhen } from '../workloads.js';

function expectation(rule) {
  const { kind, columns, argument } = rule;
  const [column, other] = columns;
  switch (kind) {
    case 'notNull':
      return ['ExpectColumnValuesToNotBeNull', { column }];
    case 'unique':
      return other === undefined
        ? ['ExpectColumnValuesToBeUnique', { column }]
        : ['ExpectCompoundColumnsToBeUnique', { column_list: columns }];
    case 'oneOf':
      return ['ExpectColumnValuesToBeInSet', { column, value_set: argument }];
    case 'between':
      return ['ExpectColumnValuesToBeBetween', { column, min_value: argument[0], max_value: argument[1] }];
    case 'rowCount':
      return ['ExpectTableRowCountToBeBetween', { min_value: argument }];
    case 'everyRow':
      return ['ExpectColumnPairValuesAToBeGreaterThanB', { column_A: column, column_B: other, or_equal: true }];
    default: {
      // It has no foreign key, and no regular expression on DuckDB. The query is a format string.
      const condition = failsWhen(rule).replace(/[{}]/g, '$&$&');
      return ['UnexpectedRowsExpectation', { unexpected_rows_query: `SELECT * FROM {batch} WHERE ${condition}` }];
    }
  }
}

export function gxJob({ name, tables, database }) {
  const suites = tables.map((table) => [table.name, table.rules.map((rule) => [rule.id, ...expectation(rule)])]);
  return {
    title: 'Great Expectations',
    venv: 'gx-sql',
    folder: workFolder(`gx-${name}`, { 'suites.json': suites }),
    command: ['python', benchFile('peers/run_gx.py'), database],
    statuses: (stdout) => JSON.parse(stdout.trim().split('\n').at(-1)),
  };
}
