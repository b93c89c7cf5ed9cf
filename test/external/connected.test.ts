// The commands that connect, through the real Snowflake CLI, against the sandbox on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { buildProject } from '../../src/compiler/build-project.js';
import { deploy, openAccount } from '../../src/local/deploy.js';
import { configFile, MAIN, snowsteward } from '../support/cli.js';
import { tempFolder, writeFiles } from '../support/folder.js';
import { runScript } from '../support/sandbox.js';
import { snowHome } from './support/deployers.js';
import { serve } from './support/loopback.js';
import { offlineEnvironment, virtualenv } from './support/python.js';

const AWKWARD = 'R&D && <% x %> {# y #}; -- z';

const FILES = {
  'snowsteward.config.ts': configFile("name: 'shop', warehouse: 'DQ_WH'"),
  'rules/orders.ts': `import { check, column, defineTable, sql } from 'snowsteward';
export const orders = defineTable({ name: 'ORDERS', schedule: '60 minutes',
  columns: { ID: column.number().notNull().unique(), TOTAL: column.number(12, 2).greaterThan(0),
    NOTE: column.text().oneOf([${JSON.stringify(AWKWARD)}, 'Zoë']) },
  rules: (c) => ({ mean: check.sum(c.TOTAL, { max: 100 }), divides: check.everyRow(sql\`1 / \${c.TOTAL}\n!= 7\`) }) });`,
  'samples/ORDERS.csv': `ID,TOTAL,NOTE\n1,5.25,${AWKWARD}\n2,0,Zoë\n2,3,other\n`,
};

async function start(behaviour = {}) {
  const folder = tempFolder(FILES);
  const { model, files } = await buildProject(folder);
  const sandbox = openAccount(model);
  onTestFinished(() => sandbox.close());
  runScript(sandbox, 'CREATE TABLE ORDERS (ID NUMBER, TOTAL NUMBER(12, 2), NOTE VARCHAR)');
  sandbox.execute("INSERT INTO ORDERS VALUES (1, 5.25, ?), (2, 0, 'Zoë'), (2, 3, 'other')", [AWKWARD]);
  const server = await serve(sandbox, model.config, behaviour);
  const env = offlineEnvironment(virtualenv('snow'), snowHome(server));

  /** It does not block, so that the server can answer. */
  function run(...args: string[]) {
    const child = spawn(process.execPath, [MAIN, ...args], { cwd: folder, env, stdio: ['ignore', 'pipe', 'pipe'] });
    const read = async (stream) => Buffer.concat(await stream.toArray()).toString();
    const ended = Promise.all([once(child, 'close'), read(child.stdout), read(child.stderr)]);
    return Object.assign(
      ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })),
      { child },
    );
  }
  return { folder, files, server, sandbox, run };
}

test('try gives the verdicts that it gives on files, only reads, and lists rows only when asked', async () => {
  const { folder, server, run } = await start();
  const onFiles = snowsteward(folder, 'try', '--format', 'json');
  const live = await run('try', '--connection', 'test', '--format', 'json');
  expect(live.stderr).toMatch(/About to scan 1 table.*\n +SHOP.SALES.ORDERS +3 rows/);
  expect([live.status, JSON.parse(live.stdout)]).toEqual([1, JSON.parse(onFiles.stdout)]);
  expect(
    JSON.parse(live.stdout)
      .results.map(({ status }) => status)
      .join(),
  ).toBe('PASSED,FAILED,FAILED,FAILED,PASSED,ERROR');
  // The columns, the scan that one rule breaks, and the rules one by one.
  expect(server.logins.map((login) => login.CLIENT_ENVIRONMENT.PLATFORM)).toEqual(Array(3).fill(['disabled']));

  const shown = await run('try', '--connection', 'test', '--rows', '2');
  expect(shown.stdout).toMatch(/ID +NOTE +TOTAL\n +2 +other +3.00/);
  expect(server.statements.filter((sql) => !sql.startsWith('SELECT '))).toEqual([]);
});

test('try looks up a short name in the home schema, as a scheduled run will', async () => {
  const { folder, run } = await start();
  const rule = (name: string) => `check.noRows(sql\`SELECT 1 FROM ${name} WHERE ID < 0\`)`;
  writeFiles(folder, {
    'rules/orders.ts': `import { check, defineTable, sql } from 'snowsteward';
export const orders = defineTable({ name: 'ORDERS', columns: {},
  rules: () => ({ short: ${rule('ORDERS')}, full: ${rule('SALES.ORDERS')} }) });`,
  });
  const { results } = JSON.parse((await run('try', '--connection', 'test', '--format', 'json')).stdout);
  expect(results.map(({ status }) => status)).toEqual(['ERROR', 'PASSED']);
});

test('verify finds a renamed column, and suggest and sync read the live table', async () => {
  const { folder, files, sandbox, run } = await start();
  snowsteward(folder, 'build');
  deploy(sandbox, files);
  sandbox.execute('ALTER TABLE ORDERS RENAME COLUMN NOTE TO REMARK');
  const verified = await run('verify', '--connection', 'test', '--format', 'json');
  const findings = JSON.parse(verified.stdout).findings.filter(
    ({ status, problem }) => !['UNKNOWN', 'WARNING'].includes(status) && !problem.includes(' lacks '),
  );
  expect([verified.status, findings]).toMatchObject([1, [{ problem: expect.stringContaining('NOTE.oneOf') }]]);

  const suggested = await run('suggest', '--connection', 'test', '--table', 'orders', '--force');
  const [path] = /rules\S+/.exec(suggested.stdout) ?? [suggested.stderr];
  expect(readFileSync(join(folder, path), 'utf8')).toMatch(/from 0.00 to 5.25[^]*REMARK: column.text/);

  runScript(sandbox, "CREATE TAG PII; ALTER TABLE ORDERS MODIFY COLUMN REMARK SET TAG PII = 'free text'");
  expect(await run('sync', '--connection', 'test', '--schema', 'sales')).toMatchObject({ status: 0 });
  expect(readFileSync(join(folder, 'rules/synced/orders.ts'), 'utf8')).toContain('PII=free text');
});

test('a failed login, and a connection that is not there, each end with the cause', async () => {
  const { run } = await start({ refuseLogin: true });
  expect(await run('try', '--connection', 'test')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/could not log in with the connection "test": .*Incorrect username/),
  });
  const other = await run('try', '--connection=$(x) -y');
  expect(other).toMatchObject({ status: 2, stderr: expect.stringMatching(/could not log in.*: .*\$\(x\) -y/) });
});

test('an interrupt cancels the running query', async () => {
  const { server, run } = await start({
    hold: (sql) => sql.includes('SCAN_0') && running.child.kill('SIGINT'),
  });
  const running = run('try', '--connection', 'test');
  expect(await running).toMatchObject({ status: 130, stdout: '', stderr: expect.stringContaining('Stopped.') });
  expect(server.cancelled).toHaveLength(1);
});
