import { benchFile, workFolder } from '../folders.js';
import { failsWhen, nested } from '../workloads.js';

function check(rule) {
  const { id: name, kind, columns, argument } = rule;
  switch (kind) {
    case 'notNull':
      return { missing: { name } };
    case 'unique':
      return { duplicate: columns.length > 1 ? { name, columns } : { name } };
    case 'oneOf':
      return { invalid: { name, valid_values: argument } };
    case 'between':
      return { invalid: { name, valid_min: argument[0], valid_max: argument[1] } };
    case 'matches':
      return { invalid: { name, valid_format: { name, regex: `^${argument}$` } } };
    case 'references':
      return { invalid: { name, valid_reference_data: { dataset: `bench/main/${argument[0]}`, column: argument[1] } } };
    case 'rowCount':
      return { row_count: { name, threshold: { must_be_greater_than_or_equal: argument } } };
    case 'everyRow':
      return { failed_rows: { name, expression: failsWhen(rule) } };
  }
}

function contract(table) {
  const { columns, whole } = nested(table);
  return {
    dataset: `bench/main/${table.name}`,
    columns: columns
      .filter(([, rules]) => rules.length > 0)
      .map(([name, rules]) => ({ name, checks: rules.map(check) })),
    checks: whole.length > 0 ? whole.map(check) : undefined,
  };
}

export function sodaJob({ name, tables, database }) {
  const connection = { database, configuration: { autoinstall_known_extensions: 'false' } };
  return {
    title: 'Soda',
    venv: 'soda',
    folder: workFolder(`soda-${name}`, {
      'source.yml': { type: 'duckdb', name: 'bench', connection },
      ...Object.fromEntries(tables.map((table) => [`contracts/${table.name}.yml`, contract(table)])),
    }),
    command: ['python', benchFile('peers/run_soda.py')],
    statuses: (stdout) => JSON.parse(stdout.trim().split('\n').at(-1)),
  };
}
