import { expect, test } from 'vitest';
import { configFile } from '../support/cli.js';
import { snowsteward } from '../support/command.js';
import { readFiles, tempFolder, writeFiles } from '../support/folder.js';

const columns = (...rows: string[]) => ['TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,DATA_TYPE', ...rows].join('\n');
const MONDAY = columns('SALES,ORDERS,ID,NUMBER', 'SALES,ORDERS,COUPON,TEXT', 'SALES,OLD_NAME,ID,NUMBER');
const FRIDAY = columns('SALES,ORDERS,ID,NUMBER', 'SALES,NEW_NAME,ID,NUMBER');
const MINE = `import { column, defineTable } from 'snowsteward';
import { orders } from './synced/orders.js';
export const coupons = defineTable({ name: 'COUPONS', columns: { CODE: column.text().references(orders.columns.COUPON) } });
`;

test('it rewrites and prunes its own files alone, and a dropped column becomes a type error', async () => {
  const mine = { 'snowsteward.config.ts': configFile(), 'rules/mine.ts': MINE, 'rules/synced/README.md': 'Ours.' };
  const folder = tempFolder({ ...mine, 'columns.csv': MONDAY });
  expect(await snowsteward(folder, 'sync', 'columns.csv')).toMatchObject({ status: 0, stderr: '' });

  // As git on Windows checks it out.
  writeFiles(folder, {
    'rules/synced/orders.ts': readFiles(folder)['rules/synced/orders.ts'].replaceAll('\n', '\r\n'),
  });
  expect(await snowsteward(folder, 'sync', 'columns.csv', '--check')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/README.md, and leaves it alone[^]*up to date/),
  });

  writeFiles(folder, { 'columns.csv': FRIDAY });
  const before = readFiles(folder);
  const check = await snowsteward(folder, 'sync', 'columns.csv', '--check', '--format', 'json');
  expect([check.status, readFiles(folder)]).toEqual([1, before]);
  expect(JSON.parse(check.stdout)).toMatchObject({
    added: ['rules/synced/new_name.ts'],
    changed: ['rules/synced/orders.ts'],
    removed: ['rules/synced/old_name.ts'],
  });

  expect((await snowsteward(folder, 'sync', 'columns.csv')).status).toBe(0);
  expect(readFiles(folder)).toEqual({
    ...mine,
    'columns.csv': FRIDAY,
    'rules/synced/new_name.ts': expect.stringContaining('export const newName'),
    'rules/synced/orders.ts': expect.not.stringContaining('COUPON'),
  });
  expect(await snowsteward(folder, 'build')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/rules\/mine\.ts:3:\d+ type-error .*COUPON/),
  });
});

const STALE = '// Written by "snowsteward sync".\n';

test.each([
  ['a source that cannot be read', { 'more.yml': 'a: [' }, /more\.yml:1/],
  ['sources without a table', { 'columns.csv': columns() }, /give no table/],
  ["somebody's file in the way", { 'rules/synced/orders.ts': '// Mine.' }, /cannot replace[^]*synced\/orders\.ts/],
  ['a config that does not run', { 'snowsteward.config.ts': 'throw new Error("no");' }, /config\.ts:1/],
])('%s changes nothing', async (_, files, message) => {
  const folder = tempFolder({
    'snowsteward.config.ts': configFile(),
    'columns.csv': MONDAY,
    'more.yml': 'version: 2',
    'rules/synced/stale.ts': STALE,
    ...files,
  });
  const before = readFiles(folder);
  expect(await snowsteward(folder, 'sync', 'columns.csv', 'more.yml')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(readFiles(folder)).toEqual(before);
});
