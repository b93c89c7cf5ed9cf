import { basename, join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findTableFiles } from '../../../src/local/data/find-files.js';
import { loadData } from '../../../src/local/data/load-data.js';
import { openSandbox } from '../../../src/sandbox/index.js';
import { tempFolder } from '../../support/folder.js';

const modelOf = (names: string[], columns = []) => ({
  config: { database: 'SHOP', schema: 'SALES', settings: { timeZone: 'UTC' } },
  tables: names.map((name) => ({ name, columns })),
});

function find(files: string[], tables: string[]) {
  const notes: string[] = [];
  const folder = tempFolder(Object.fromEntries(files.map((name) => [name, ''])));
  const found = findTableFiles(folder, modelOf(tables), (note) => notes.push(basename(note)));
  return { names: found.map((file) => file.name), notes };
}

describe("a file's name", () => {
  it.each([
    ['orders.CSV', 'SHOP.SALES.ORDERS'],
    ['old.Orders.parquet', 'SHOP.OLD.ORDERS'],
    ['items.tsv', 'STOCK.MAIN.ITEMS'],
    ['order lines.csv', 'SHOP.SALES."Order Lines"'],
    ['rates.csv', 'SHOP.SALES.RATES'],
  ])('%s means %s', (file, name) => {
    const tables = ['SHOP.SALES.ORDERS', 'SHOP.OLD.ORDERS', 'STOCK.MAIN.ITEMS', 'SHOP.SALES."Order Lines"'];
    expect(find([file], tables).names).toEqual([name]);
  });

  it('is refused when it fits two tables, or when two files hold one', () => {
    expect(() => find(['T.csv'], ['A.B.T', 'A.C.T'])).toThrow('could be A.B.T or A.C.T');
    expect(() => find(['T.csv', 'sales.t.parquet'], [])).toThrow('holds SHOP.SALES.T too');
  });

  it('gets a note if it looks like data that cannot be read', () => {
    expect(find(['T.xlsx', '~$T.csv', '.T.csv', 'README.md'], [])).toEqual({
      names: [],
      notes: ['T.xlsx was not read: only CSV and Parquet files are.'],
    });
  });
});

describe('a Parquet file', () => {
  async function load(query: string | undefined, columns: object[]) {
    const folder = tempFolder({ 'T.parquet': 'not Parquet' });
    if (query !== undefined) {
      const instance = await DuckDBInstance.create();
      await (await instance.connect()).run(`COPY (${query}) TO '${join(folder, 'T.parquet')}'`);
      instance.closeSync();
    }
    const sandbox = openSandbox({ database: 'SHOP', schema: 'SALES' });
    onTestFinished(() => sandbox.close());
    const model = modelOf(['SHOP.SALES.T'], columns);
    const quiet = () => undefined;
    await loadData(sandbox, model, findTableFiles(folder, model, quiet), { read: {}, note: quiet, progress: quiet });
    return sandbox;
  }

  it('gets the declared names and types', async () => {
    const sandbox = await load(`SELECT 1.256 AS "unit price", '2026-04-03' AS placed, 7 AS other`, [
      { name: 'UNIT_PRICE', type: 'number', precision: 4, scale: 2 },
      { name: 'PLACED', type: 'date' },
    ]);
    expect(sandbox.execute('SELECT UNIT_PRICE, DAY(PLACED), OTHER FROM T').rows).toEqual([[1.26, 3, 7]]);
  });

  it('is refused when it is damaged, or holds text for a bare number()', async () => {
    await expect(load(undefined, [])).rejects.toThrow(/T\.parquet:1:1 The file cannot be loaded: .* it is damaged/);
    await expect(load(`SELECT 'a' AS N`, [{ name: 'N', type: 'number' }])).rejects.toThrow('stores it as text');
  });
});
