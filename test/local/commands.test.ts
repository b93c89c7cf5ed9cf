import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/compiler/load/assets.js';
import { configFile } from '../support/cli.js';
import { snowsteward } from '../support/command.js';
import { tempFolder } from '../support/folder.js';

const RULES = `import { check, column, defineTable } from 'snowsteward';
export const customers = defineTable({ name: 'CUSTOMERS', columns: { ID: column.number().unique() } });
export const orders = defineTable({ name: 'ORDERS', schedule: '60 minutes', engine: 'scan',
  columns: {
    ID: column.number().notNull({ suites: ['keys'] }),
    TOTAL: column.number().greaterThan(0),
    NOTE: column.text().notNull({ severity: 'warning', suites: ['keys'] }),
    PLACED: column.date(),
  },
  rules: (c) => ({ fresh: check.freshness(c.PLACED, { within: '2 days' }) }) });
`;

const ORDERS = 'Orders of April\r\n\r\nId;Total;Note;Placed\r\n1;2,5;;30.04.2026\r\n2;-7,25;late;01.04.2026\r\n';
const NOW = ['--now', '2026-05-01T10:00:00Z'];

const project = (files = {}) =>
  tempFolder({ 'snowsteward.config.ts': configFile(), 'rules/shop.ts': RULES, 'samples/orders.csv': ORDERS, ...files });

describe('try', () => {
  it('shows failures first, with their rows, and a table without a file as skipped', async () => {
    const folder = project();
    const { status, stdout } = await snowsteward(folder, 'try', ...NOW);
    expect(stdout.match(/^[A-Z]+/gm)).toEqual(['RESULT', 'FAILED', 'WARNING', 'SKIPPED', 'PASSED', 'PASSED']);
    expect(stdout).toMatch(/^ +2 +-7\.25 +late +2026-04-01$/m);
    expect(stdout).toContain('5 rules: 1 failed, 1 warned, 1 skipped, 2 passed.');
    expect(status).toBe(1);
    expect(readdirSync(folder)).not.toContain('generated');
  });

  it('runs one suite, prints only JSON, and exits 0 on a warning', async () => {
    const { status, stdout, stderr } = await snowsteward(project(), 'try', '--suite', 'keys', '--format', 'json');
    expect(JSON.parse(stdout).results).toMatchObject([
      { table: 'SHOP.SALES.ORDERS', rule: 'ID.notNull', status: 'PASSED', value: 0, rowsChecked: 2 },
      { rule: 'NOTE.notNull', status: 'FAILED', severity: 'warning', value: 1 },
    ]);
    expect(stderr).toContain('read as a title');
    expect(status).toBe(0);
  });

  it('reports the bad cells of every file at once', async () => {
    const folder = project({ 'samples/orders.csv': 'PLACED\n03/04/2026\n', 'samples/CUSTOMERS.csv': 'ID\nseven\n' });
    const { status, stdout, stderr } = await snowsteward(folder, 'try');
    expect(stderr).toMatch(/CUSTOMERS\.csv:2:1 bad-cell[^]*orders\.csv:2:1 ambiguous-cell[^]*--date-order/);
    expect([status, stdout]).toEqual([2, '']);
  });

  it('fails for a table without a file, and names the file that nearly fits', async () => {
    const folder = project({
      'samples/orders.csv': 'ID,TOTAL,NOTE,PLACED\n1,2,x,2026-05-01\n',
      'samples/customer.csv': 'ID\n1\n',
    });
    const { status, stderr } = await snowsteward(folder, 'try', ...NOW);
    expect(stderr).toMatch(/customer\.csv is meant for it[^]*no data file for 1 table: SHOP\.SALES\.CUSTOMERS/);
    expect(status).toBe(1);
    expect((await snowsteward(folder, 'try', ...NOW, '--allow-missing')).status).toBe(0);
  });

  it('is no success when no table has a file', async () => {
    const { status, stderr } = await snowsteward(project(), 'try', '--table', 'customers');
    expect(stderr).toContain('No table with rules has a data file');
    expect(status).toBe(2);
  });
});

describe('rehearse', () => {
  const files = { 'samples/CUSTOMERS.csv': 'ID\n1\n' };

  it('runs every driver once, and saves the messages', async () => {
    const folder = project(files);
    const { status, stdout } = await snowsteward(folder, 'rehearse', ...NOW, '--messages', 'mail');
    expect(stdout).toContain('E-mail to ops@example.com');
    expect(readdirSync(join(folder, 'mail'))).toEqual(['.snowsteward-messages', '001-ops@example.com.html']);
    expect(readFileSync(join(folder, 'mail/001-ops@example.com.html'), 'utf8')).toContain('TOTAL.greaterThan');
    expect(status).toBe(0);
  });

  it('goes on after a failed step, and deploys the next release', async () => {
    const folder = project({
      ...files,
      'next/snowsteward.config.ts': configFile(),
      'next/rules/shop.ts': RULES.replace('greaterThan(0)', 'greaterThan(-10)'),
      'script.sql': `SELECT * FROM NOWHERE;\n!advance 1 hour\n!deploy next\n!advance 1 hour
        SELECT STATE FROM DQ.DQ_INCIDENTS WHERE RULE_NAME = 'TOTAL.greaterThan';`,
    });
    const { status, stdout } = await snowsteward(folder, 'rehearse', 'script.sql', ...NOW, '--format', 'json');
    expect(JSON.parse(stdout).steps).toMatchObject([
      { error: expect.stringMatching(/^002003 \(\w+\): /) },
      { error: null, messages: [{ channel: 'email', to: ['ops@example.com'] }] },
      { sql: '!deploy next', error: null },
      { error: null },
      { columns: ['STATE'], rows: [['RESOLVED']], statements: 1 },
    ]);
    expect(status).toBe(1);
  });
});

describe('test', () => {
  const cases = (body: string) => ({
    'rules/shop.cases.ts': `import { testRules } from 'snowsteward';
import { orders } from './shop.js';
export const cases = testRules(orders, { now: '2026-05-01T10:00:00Z',
  base: { ID: 1, TOTAL: 5, NOTE: 'a', PLACED: '2026-05-01' }, cases: { ${body} } });`,
  });

  it('shows a diff, lists the rules that never failed, and writes JUnit XML', async () => {
    const folder = project(
      cases(`stale: { rows: [{ PLACED: '2026-04-01' }], fails: { fresh: true } },
        'a <wrong> case': { rows: [{ ID: null }], fails: { 'TOTAL.greaterThan': 1 } },
        'a bad cell': { rows: [{ PLACED: 'soon' }] }`),
    );
    const { status, stdout } = await snowsteward(folder, 'test', '--junit', 'out/junit.xml');
    expect(stdout).toMatch(/ok +stale/);
    expect(stdout).toMatch(/- ID\.notNull passes\n +\+ ID\.notNull fails with 1/);
    expect(stdout).toMatch(/- TOTAL\.greaterThan fails with 1\n +\+ TOTAL\.greaterThan passes with 0/);
    expect(stdout).toContain('Row 1 of SHOP.SALES.ORDERS: "soon" in PLACED is not a date');
    expect(stdout).toContain('SHOP.SALES.ORDERS: TOTAL.greaterThan, NOTE.notNull\n');
    const junit = readFileSync(join(folder, 'out/junit.xml'), 'utf8');
    expect(junit).toContain('tests="3" failures="2"');
    expect(junit).toContain('name="a &#60;wrong&#62; case"');
    expect(status).toBe(1);
  });

  it('refuses a case that names no rule of the table', async () => {
    const { status, stderr } = await snowsteward(project(cases(`a: { rows: [{}], fails: { stale: 1 } }`)), 'test');
    expect(stderr).toMatch(/rules\/shop\.cases\.ts:3:\d+ unknown-rule/);
    expect(status).toBe(2);
  });
});

describe('the example project', () => {
  const root = packagePath('.');

  it('has rule tests that pass, and that make every rule fail', async () => {
    const { status, stdout } = await snowsteward(root, 'test', '--format', 'json');
    expect(JSON.parse(stdout).neverFailed).toEqual([]);
    expect(status).toBe(0);
  });

  it('tells the steward once of the bad load, and once of the recovery', async () => {
    const { status, stdout } = await snowsteward(root, 'rehearse', 'samples/demo.sql', ...NOW, '--format', 'json');
    const hours = JSON.parse(stdout).steps.filter((step) => /^!advance \d+ hour/.test(step.sql));
    const told = hours.map((step) => step.messages.flatMap((message) => message.to));
    expect(told).toEqual([[], ['sales-ops@example.com'], [], ['sales-ops@example.com'], []]);
    expect(hours[1].messages[0].body).toContain('O_CUSTKEY.references');
    expect(status).toBe(0);
  });
});
