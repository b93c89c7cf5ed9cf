// However an author writes a window, rows that merely leave it are no recovery.
import { check, column, defineTable, sql } from 'snowsteward';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { deployProject } from '../../support/project.js';

const TODAY = sql`AT::DATE = CURRENT_DATE`;
const WINDOWS = {
  today: TODAY,
  minus: sql`AT >= CURRENT_DATE - 1`,
  interval: sql`AT > CURRENT_TIMESTAMP() - INTERVAL '1 day'`,
  dateAdd: sql`AT >= DATEADD(DAY, -1, CURRENT_DATE)`,
  dateDiff: sql`DATEDIFF('day', TO_DATE(AT), current_date()) < 2`,
  utc: sql`AT > DATEADD(HOUR, -1, SYSDATE())`,
};
const NAMES = ['AGED', 'MENDED'];
const tables = NAMES.map((name) =>
  defineTable({
    name,
    steward: 'sales@example.com',
    columns: { N: column.number(), AT: column.timestampNtz() },
    rules: (c) => ({
      ...Object.fromEntries(
        Object.entries(WINDOWS).flatMap(([key, where]) => [
          [`${key}Filter`, c.N.greaterThan(0, { where })],
          [
            `${key}Query`,
            check.noRows(sql`SELECT * FROM ${defineTable({ name, columns: {} })} WHERE N < 0 AND ${where}`),
          ],
        ]),
      ),
      todaysKey: c.N.unique({ where: TODAY }),
      todaysCount: check.rowCount({ max: 0, where: sql`N < 0 AND ${TODAY} AND N::VARCHAR <> 'CURRENT_DATE'` }),
    }),
  }),
);
const late = defineTable({
  name: 'LATE',
  steward: 'sales@example.com',
  columns: { AT: column.timestampNtz(), DUE: column.timestampNtz() },
  rules: (c) => ({
    fresh: check.freshness(c.AT, { within: '1 hour' }),
    freshOfPast: check.freshness(c.AT, { within: '1 hour', where: sql`AT BETWEEN CURRENT_DATE - 9 AND SYSDATE()` }),
    loaded: check.rowCount({ min: 1, where: sql`AT::DATE = CURRENT_DATE - 1` }),
    filled: c.AT.notNull({ where: TODAY, onEmpty: 'fail' }),
    past: c.DUE.notInFuture({ where: sql`AT > CURRENT_DATE - 9` }),
    ownPast: check.everyRow(sql`DUE <= SYSDATE()`),
  }),
});
const project = deployProject({
  definitions: [...tables, late],
  config: { engine: 'scan', schedule: 'manual', watchdog: 'manual' },
  setup: `CREATE TABLE AGED (N NUMBER, AT TIMESTAMP_NTZ); CREATE TABLE MENDED LIKE AGED;
    CREATE TABLE LATE (AT TIMESTAMP_NTZ, DUE TIMESTAMP_NTZ);`,
});
afterAll(() => project.close());

/** The table's rules by what they say. */
function outcomes(name: string): Record<string, string[]> {
  const found: Record<string, string[]> = {};
  for (const [rule, { status, message }] of Object.entries(project.check([`SHOP.SALES.${name}`])))
    (found[message.includes('aged out') ? 'aged out' : status] ??= []).push(rule);
  return found;
}

beforeAll(() => {
  for (const name of NAMES) project.run(`INSERT INTO ${name} SELECT -1, SYSDATE() UNION ALL SELECT -1, SYSDATE()`);
  project.run('INSERT INTO LATE SELECT DATEADD(DAY, -2, SYSDATE()), DATEADD(YEAR, 1, SYSDATE())');
  for (const name of [...NAMES, 'LATE']) expect(outcomes(name)).toEqual({ FAILED: expect.any(Array) });
  project.run('INSERT OVERWRITE INTO MENDED SELECT 1, SYSDATE(); UPDATE LATE SET DUE = AT;');
  project.advance('3 days');
  for (const name of NAMES) project.run(`INSERT INTO ${name} SELECT 1, SYSDATE()`);
  project.run('INSERT INTO LATE SELECT SYSDATE(), SYSDATE() UNION ALL SELECT DATEADD(DAY, -1, SYSDATE()), SYSDATE()');
});

it('tells rows that have aged out', () => {
  expect(outcomes('AGED')).toEqual({ 'aged out': expect.any(Array) });
});

it('tells rows that were mended as a recovery', () => {
  expect(outcomes('MENDED')).toEqual({ PASSED: expect.any(Array) });
});

it('lets new rows mend freshness, and does not take them to be in the future', () => {
  expect(outcomes('LATE')).toEqual({ PASSED: expect.any(Array) });
});
