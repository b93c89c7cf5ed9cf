import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commonShape } from '../../src/import/suggest/shape.js';
import { suggestFile } from '../../src/import/suggest/suggest-file.js';
import { packagePath } from '../../src/compiler/load/assets.js';
import { configFile } from '../support/cli.js';
import { snowsteward } from '../support/command.js';
import { tempFolder } from '../support/folder.js';

test('rules from half of TPC-H ORDERS pass on the other half, and catch damage', async () => {
  const [header, ...rows] = readFileSync(packagePath('samples/ORDERS.csv'), 'utf8').trimEnd().split('\n');
  const csv = (lines: string[]) => [header, ...lines].join('\n');
  const rest = rows.slice(500);
  const folder = tempFolder({
    'snowsteward.config.ts': configFile(),
    'orders.csv': csv(rows.slice(0, 500)),
    'rest/orders.csv': csv(rest),
    'damaged/orders.csv': csv([...rest, rest[0].replace(/,[FOP],/, ',X,').replace('Clerk#', 'clerk ')]),
  });
  const failing = async (data: string) => {
    const { results } = JSON.parse((await snowsteward(folder, 'try', '--data', data, '--format', 'json')).stdout);
    return results.filter(({ status }) => status !== 'PASSED').map(({ rule }) => rule);
  };
  expect((await snowsteward(folder, 'suggest', 'orders.csv')).status).toBe(0);
  expect(readFileSync(join(folder, 'rules/orders.ts'), 'utf8')).toContain(
    '// Never NULL; 500 distinct; from 1 to 1988.',
  );
  expect(await failing('rest')).toEqual([]);
  expect((await failing('damaged')).sort()).toEqual(['O_CLERK.matches', 'O_ORDERKEY.unique', 'O_ORDERSTATUS.oneOf']);
});

test('it says no more than the rows show', async () => {
  const rows = Array.from({ length: 40 }, (_, at) => [
    at,
    at + 100,
    at === 0 ? 'rare' : 'usual',
    at - 1,
    `u${at}@example.com`,
    '',
  ]);
  const folder = tempFolder({ 'my data.csv': ['id,customer_id,kind,amount,e mail,unused', ...rows].join('\n') });
  const { table, rules } = await suggestFile(join(folder, 'my data.csv'), { read: {}, note: () => {} });
  expect(table).toBe('"MY DATA"');
  expect(rules.map(({ name }) => name).filter((name) => !name.endsWith('notNull'))).toEqual([
    'ID.unique',
    'e mail.format',
    'hasRows',
  ]);
});

test('a file without rows is refused', async () => {
  const path = join(tempFolder({ 'a.csv': 'id,name\n' }), 'a.csv');
  await expect(suggestFile(path, { read: {}, note: () => {} })).rejects.toThrow('no rows');
});

test.each([
  [['INV-0012', 'INV-9001'], 'INV-[0-9]{4}'],
  [['A101', 'B999'], '[A-Z]{1}[0-9]+'],
  [['25-989.1', '13-761.5'], '[0-9]{2}-[0-9]{3}\\.[0-9]{1}'],
  [['one', 'two'], undefined],
  [['A1', '1A'], undefined],
])('the shape of %j is %s', (values, shape) => {
  expect(commonShape(values)).toBe(shape);
});
