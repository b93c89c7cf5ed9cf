import { join } from 'node:path';
import { test } from 'vitest';
import { stringify } from 'yaml';
import { importFiles } from '../../../src/import/import-files.js';
import { tempFolder } from '../../support/folder.js';
import { COLUMN_NAMES, expectSameVerdicts, range, SETUP, TABLES } from './data.js';
import { runPeer } from './peers.js';

const STATUSES = ['open', 'paid', 'sent'];

// Patterns are anchored: Soda searches on DuckDB, and matches the whole value on Snowflake.
const SODACL: [string, object?][] = [
  ...range(0, 4).flatMap((most) => [
    [`missing_count(status) <= ${most}`],
    [`duplicate_count(id) <= ${most}`],
    [`invalid_count(status) < ${most * 2}`, { 'valid values': STATUSES }],
  ]),
  ['row_count > 0'],
  ['row_count between 30 and 39'],
  ['row_count between (30 and 40'],
  ['row_count not between 1 and 35'],
  ['row_count != 30'],
  ['row_count', { warn: 'when < 35', fail: 'when = 0' }],
  ['row_count > 15', { filter: "status = 'open'" }],
  ['missing_count(email) = 0', { 'missing values': ['N/A'] }],
  ['missing_count(code) = 0', { 'missing regex': '^ +$' }],
  ['missing_count(id)', { warn: 'when > 0', fail: 'when > 3' }],
  ['missing_count(id) between 1 and 2'],
  ...['= 0', '< 3.33', '<= 3.33', '> 3.33', '>= 3.33', '< 5%', '<= 5%'].flatMap((threshold) =>
    ['id', 'status', 'amount'].map((column) => [`missing_percent(${column}) ${threshold}`]),
  ),
  ['duplicate_count(customer_id, status) < 13'],
  ['duplicate_percent(id) < 5'],
  ['invalid_percent(status)', { 'valid values': STATUSES, warn: 'when > 1', fail: 'when > 10' }],
  ['invalid_count(status) = 0', { 'invalid values': ['lost'] }],
  ['invalid_count(amount) = 0', { 'valid min': 0, 'valid max': 999 }],
  ['invalid_count(code) = 0', { 'valid regex': '^AB-[0-9]{3}$' }],
  ['invalid_count(code) <= 2', { 'valid length': 6 }],
  ['invalid_count(code) = 0', { 'valid min length': 2, 'valid max length': 6 }],
  ['invalid_count(email) <= 3', { 'valid format': 'email', 'missing values': ['N/A'] }],
  ['invalid_count(day_text) = 0', { 'valid format': 'date inverse' }],
  ['invalid_count(day_text) <= 2', { 'valid format': 'date iso 8601' }],
  ['valid_count(status) >= 35', { 'valid values': STATUSES }],
  ['min(amount) > 0'],
  ['max(amount) <= 100'],
  ['avg(amount) between 30 and 45'],
  ['avg(amount) between 30 and 45', { 'valid max': 999 }],
  ['sum(amount)', { warn: 'when < 1000', fail: 'when > 2000' }],
  ['min_length(code) = 6'],
  ['max_length(code) < 7'],
  ['avg_length(status) = 4'],
  ['freshness(loaded_at) < 1d'],
  ['freshness(loaded_at)', { warn: 'when > 3h30m', fail: 'when > 2d12h' }],
  ['values in (customer_id) must exist in customers (id)'],
  ['values in (id) must not exist in customers (id)'],
  ['values in (id, status) must exist in clean (id, status)'],
  ['row_count same as clean'],
  ['failed rows', { 'fail condition': 'low >= high' }],
  ['failed rows', { 'fail condition': 'amount < 11', warn: 'when > 0', fail: 'when > 2' }],
  ['failed rows', { 'fail query': 'SELECT * FROM TABLE_NAME WHERE amount > 999' }],
  ['spread < 100', { 'spread expression': 'MAX(amount) - MIN(amount)' }],
  ['total > 1000', { 'total query': 'SELECT SUM(amount) FROM TABLE_NAME' }],
  ['schema', { fail: { 'when required column missing': ['id', 'status'] } }],
  ['schema', { warn: { 'when required column missing': ['other'] } }],
  ['schema', { fail: { 'when forbidden column present': ['ema%'] } }],
  ['schema', { fail: { 'when wrong column type': { status: 'varchar', id: 'integer' } } }],
  ['schema', { fail: { 'when wrong column type': { status: 'integer' } } }],
];

test('SodaCL checks keep their verdicts', async () => {
  const sections = TABLES.map((table) => {
    const checks = SODACL.map(([line, settings], at) => ({ [line]: { ...settings, name: `${table} ${at}` } }));
    return stringify({ [`checks for ${table}`]: checks }, { aliasDuplicateObjects: false }).replaceAll(
      'TABLE_NAME',
      table,
    );
  });
  const folder = tempFolder({ 'setup.sql': SETUP, 'checks.yml': sections.join('') });
  expectSameVerdicts('SodaCL', await importFiles([join(folder, 'checks.yml')]), await runPeer('sodacl', folder));
});

const atMost = (limit: number, more = {}) => ({ threshold: { must_be_less_than_or_equal: limit, ...more } });

const ON_COLUMNS: Record<string, [string, object?][]> = {
  id: [
    ['missing'],
    ['duplicate'],
    ...range(1, 7).map((most) => ['duplicate', atMost(most)]),
    ['duplicate', atMost(5, { metric: 'percent' })],
  ],
  customer_id: [['invalid', { valid_reference_data: { dataset: 'shop/main/customers', column: 'id' } }]],
  status: [
    ['invalid', { valid_values: STATUSES }],
    ['invalid', { valid_values: STATUSES, missing_values: [''], ...atMost(5) }],
    ['invalid', { invalid_values: ['lost'], threshold: { level: 'warn' } }],
    ['missing', { threshold: { metric: 'percent', must_be_less_than: 5 } }],
    ['missing', atMost(5, { metric: 'percent' })],
    ['missing', { filter: 'amount > 30' }],
    ['missing', atMost(2, { additional: { level: 'warn', must_be: 0 } })],
  ],
  code: [
    ['invalid', { valid_format: { name: 'code', regex: '^AB-[0-9]{3}$' } }],
    ['invalid', { valid_min_length: 5 }],
  ],
  amount: [
    ['invalid', { valid_min: 0, valid_max: 999 }],
    ['aggregate', { function: 'avg', threshold: { must_be_between: { greater_than: 30, less_than_or_equal: 45 } } }],
    ['aggregate', { function: 'max', threshold: { must_be_not_between: { less_than: 60, greater_than: 900 } } }],
    ['aggregate', { function: 'min', missing_values: [-5, 0], threshold: { must_be_greater_than: 0 } }],
  ],
};

const ON_TABLE: [string, object?][] = [
  ['row_count'],
  ['row_count', { threshold: { must_not_be: 30 } }],
  ['schema'],
  ['duplicate', { columns: ['id', 'status'] }],
  ...[10, 15, 20].map((most) => ['duplicate', { columns: ['customer_id', 'status'], ...atMost(most) }]),
  ['freshness', { column: 'loaded_at', threshold: { unit: 'day', must_be_less_than: 2 } }],
  ['metric', { expression: 'MAX(high) - MIN(low)', threshold: { must_be: 400 } }],
  ['metric', { query: 'SELECT COUNT(DISTINCT status) FROM TABLE_NAME', ...atMost(3) }],
  ['failed_rows', { expression: 'low >= high' }],
  ['failed_rows', { expression: 'low >= high', ...atMost(10, { metric: 'percent' }) }],
  ['failed_rows', { query: 'SELECT * FROM TABLE_NAME WHERE amount < 0' }],
];

test("the checks of Soda's contracts keep their verdicts", async () => {
  const contracts = TABLES.map((table) => {
    const named = (checks: [string, object?][], place: string) =>
      checks.map(([kind, settings], at) => ({
        [kind]: { ...settings, name: `${table} ${place} ${at}`, qualifier: `q${at}` },
      }));
    const columns = COLUMN_NAMES.map((name) => ({ name, checks: ON_COLUMNS[name] && named(ON_COLUMNS[name], name) }));
    const contract = { dataset: `shop/main/${table}`, columns, checks: named(ON_TABLE, 'table') };
    return [
      `${table}.contract.yml`,
      stringify(contract, { aliasDuplicateObjects: false }).replaceAll('TABLE_NAME', table),
    ];
  });
  const source = stringify({ type: 'duckdb', name: 'shop', connection: { database: 'shop.duckdb' } });
  const folder = tempFolder({ 'setup.sql': SETUP, 'source.yml': source, ...Object.fromEntries(contracts) });
  const result = await importFiles(
    contracts.map(([name]) => join(folder, name)),
    { defaults: ['SHOP', 'MAIN'] },
  );
  expectSameVerdicts('Soda contracts', result, await runPeer('soda', folder));
});
