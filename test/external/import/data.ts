// Seeded tables for the comparisons with other tools. Every check runs on each of TABLES.
import { expect } from 'vitest';
import type { ImportResult } from '../../../src/import/import-files.js';
import { verdictsOf } from '../../import/support.js';

export const NOW = new Date();
export const TABLES = ['dirty', 'dusty', 'clean', 'nothing'];

const COLUMNS = {
  id: 'INTEGER',
  customer_id: 'INTEGER',
  status: 'VARCHAR',
  code: 'VARCHAR',
  email: 'VARCHAR',
  amount: 'DOUBLE',
  low: 'INTEGER',
  high: 'INTEGER',
  day_text: 'VARCHAR',
  loaded_at: 'TIMESTAMP',
};
export const COLUMN_NAMES = Object.keys(COLUMNS);

function orders(seed: number, dirt: number, count: number, hoursOld: number) {
  let state = seed;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const pick = (values: unknown[]) => values[Math.floor(random() * values.length)];
  const cell = (good: unknown, ...bad: unknown[]) => (random() < dirt ? pick([null, ...bad]) : good);
  const hoursAgo = (hours: number) => new Date(+NOW - hours * 3_600_000).toISOString().slice(0, 19).replace('T', ' ');
  return Array.from({ length: count }, (_, at) => ({
    id: cell(at + 1, 1, 1, 2),
    customer_id: cell(1 + (at % 5), 99, 98),
    status: cell(['open', 'open', 'paid', 'sent'][at % 4], 'lost', 'lost', 'OPEN', ''),
    code: cell(`AB-${100 + at}`, 'ab-123', 'xAB-123x', 'AB-1', ' '),
    email: cell(`user${at}@example.com`, 'nobody', 'N/A', 'a@b.museum'),
    amount: cell(10 + at * 1.5, -5, 0, 1000),
    low: cell(at * 10, 15, 500),
    high: cell(at * 10 + 10, 15, 0),
    day_text: cell(`2026-02-${10 + (at % 18)}`, '2026-02-30', '2026-2-3', '10/02/2026'),
    loaded_at: cell(hoursAgo(hoursOld + at * 12), hoursAgo(900)),
  }));
}

export const ROWS = {
  dirty: orders(7, 0.25, 40, 100),
  dusty: orders(11, 0.06, 30, 30),
  clean: orders(1, 0, 40, 2),
  nothing: [],
  customers: [1, 2, 3, 4, 5, null].map((id) => ({ id, region: id === 5 ? 'closed' : 'north' })),
};

const literal = (value: unknown) => (typeof value === 'string' ? `'${value}'` : String(value));

/** The same text serves DuckDB and the sandbox. */
export const SETUP = Object.entries(ROWS)
  .map(([table, rows]) => {
    const columns = Object.entries(table === 'customers' ? { id: 'INTEGER', region: 'VARCHAR' } : COLUMNS);
    const values = rows.map((row) => `(${Object.values(row).map(literal).join(', ')})`);
    const create = `CREATE TABLE ${table} (${columns.map((column) => column.join(' ')).join(', ')});`;
    return rows.length === 0 ? create : `${create}\nINSERT INTO ${table} VALUES ${values.join(', ')};`;
  })
  .join('\n');

/** Where the tool itself gives no verdict, as on the mean of no rows, there is nothing to agree with. */
export function expectSameVerdicts(tool: string, result: ImportResult, theirs: Record<string, string>, setup = SETUP) {
  expect(result.skipped).toEqual([]);
  const ours = verdictsOf(result, setup, NOW.toISOString());
  const judged = ours.filter(({ name }) => ['pass', 'warn', 'fail'].includes(theirs[name]));
  const tally = (verdict: string) => judged.filter(({ name }) => theirs[name] === verdict).length;
  console.log(
    `${tool}: ${judged.length} of ${ours.length} judged; ${['pass', 'warn', 'fail'].map((each) => `${tally(each)} ${each}`).join(', ')}`,
  );
  const unjudged = ours.filter((check) => !judged.includes(check) && !check.name.includes('nothing'));
  const differing = judged.filter(({ name, verdict }) => theirs[name] !== verdict);
  expect(
    [...unjudged, ...differing].map(
      ({ name, label, verdict }) => `${name} (${label}): ${theirs[name]} there, ${verdict} here`,
    ),
  ).toEqual([]);
  expect(Math.min(tally('pass'), tally('fail'))).toBeGreaterThan(0);
}

export function range(from: number, to: number) {
  return Array.from({ length: to - from + 1 }, (_, at) => from + at);
}
