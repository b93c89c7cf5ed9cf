import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { workFolder } from '../folders.js';
import { failsWhen, nested } from '../workloads.js';

/** For what dbt's four built-in tests cannot say. */
const MACROS = `
{% test rows_where(model, condition) %} select * from {{ model }} where {{ condition }} {% endtest %}
{% test repeats(model, key) %} select 1 from {{ model }} group by {{ key }} having count(*) > 1 {% endtest %}
{% test fewer_than(model, rows) %} select 1 from {{ model }} having count(*) < {{ rows }} {% endtest %}
`;

const isBuiltIn = ({ kind, columns }) =>
  columns.length === 1 && ['notNull', 'unique', 'oneOf', 'references'].includes(kind);

function test(rule) {
  const { id: name, kind, columns, argument } = rule;
  const call = (macro, given) => ({ [macro]: { name, arguments: given } });
  switch (kind) {
    case 'notNull':
      return call('not_null');
    case 'unique':
      return columns.length === 1 ? call('unique') : call('repeats', { key: columns.join(', ') });
    case 'oneOf':
      return call('accepted_values', { values: argument });
    case 'references':
      return call('relationships', { to: `source('s_${argument[0]}', '${argument[0]}')`, field: argument[1] });
    case 'rowCount':
      return call('fewer_than', { rows: argument });
    default:
      return call('rows_where', { condition: failsWhen(rule) });
  }
}

function sourceFile(table) {
  const { columns, whole } = nested(table, isBuiltIn);
  const tested = columns.map(([name, rules]) => ({ name, data_tests: rules.map(test) }));
  const tables = [{ name: table.name, columns: tested, data_tests: whole.map(test) }];
  return { version: 2, sources: [{ name: `s_${table.name}`, schema: 'main', tables }] };
}

export function dbtJob({ name, tables, database }, verb = 'test') {
  const config_options = { autoinstall_known_extensions: 'false' };
  const local = { type: 'duckdb', path: database, threads: 2, config_options };
  const folder = workFolder(`dbt-${name}`, {
    'dbt_project.yml': { name: 'bench', profile: 'bench', flags: { send_anonymous_usage_stats: false } },
    'profiles.yml': { bench: { target: 'local', outputs: { local } } },
    'macros/tests.sql': MACROS,
    ...Object.fromEntries(tables.map((table) => [`models/${table.name}.yml`, sourceFile(table)])),
  });
  return {
    title: `dbt ${verb}`,
    venv: 'dbt',
    folder,
    command: ['dbt', verb],
    exitCodes: verb === 'test' ? [0, 1] : [0],
    statuses: () =>
      JSON.parse(readFileSync(join(folder, 'target/run_results.json'), 'utf8')).results.map(({ unique_id, status }) => [
        unique_id.split('.')[2],
        { pass: 'PASSED', fail: 'FAILED' }[status],
      ]),
  };
}
