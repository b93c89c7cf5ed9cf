import { defineMonitor } from 'snowsteward';
import { afterAll, describe, expect, test } from 'vitest';
import { onUsageTables } from '../../support/account-usage.js';
import { deployProject, type DeployedProject } from '../../support/project.js';

const OPS = 'ops@example.com';
const rows = (count: number) => `SELECT SEQ4() AS ID, 'x' AS A FROM TABLE(GENERATOR(ROWCOUNT => ${count}))`;

function statuses(project: DeployedProject, table: string) {
  const sql = 'SELECT RULE_NAME, STATUS FROM DQ.DQ_STATUS WHERE TABLE_NAME = ?';
  return Object.fromEntries(project.rows(sql, [`SHOP.SALES.${table}`]));
}

function told(project: DeployedProject, span = '1 hour') {
  return project.advance(span, OPS).map(({ body }) => body);
}

describe('with only what setup.sql grants', () => {
  const all = defineMonitor({ tables: 'SALES.*', except: ['SALES.TMP_*'], steward: OPS });
  const project = deployProject({
    definitions: [all],
    config: { watchdog: '1 day' },
    grants: 'setup',
    setup: `CREATE TABLE FIRST AS ${rows(100)}`,
  });
  afterAll(() => project.close());

  test('it finds tables that are made later, and may read none', () => {
    project.run(`CREATE TABLE LATER AS ${rows(100)}; CREATE TABLE TMP_1 AS ${rows(1)}; CREATE VIEW V AS SELECT 1 AS N`);
    expect(told(project)).toEqual([]);
    expect(statuses(project, 'LATER')).toEqual({
      'monitor.volume': 'SKIPPED',
      'monitor.freshness': 'SKIPPED',
      'monitor.schema': 'PASSED',
    });
    expect(statuses(project, 'V')).toEqual({ 'monitor.schema': 'PASSED' });
    expect(statuses(project, 'TMP_1')).toEqual({});
    expect(project.rows('SELECT DISTINCT STEWARD FROM DQ.DQ_RULE_STEWARDS')).toEqual([[OPS]]);
    expect(() => project.as('SNOWSTEWARD').execute('SELECT * FROM SHOP.SALES.LATER')).toThrow();
  });

  test('a changed column fails until it is accepted', () => {
    project.run('ALTER TABLE LATER DROP COLUMN A');
    expect(told(project, '2 hours')).toEqual([expect.stringMatching(/LATER[^]*A was dropped[^]*RESOLVE_INCIDENT/)]);
    expect(() => project.call('FAILING_ROWS', 'LATER', 'monitor.schema')).toThrow('gives a number, not rows');
    expect(project.call('RESOLVE_INCIDENT', 'LATER:monitor.schema')).toContain('accepted');
    told(project);
    expect(statuses(project, 'LATER')['monitor.schema']).toBe('PASSED');
  });

  test('a replaced table keeps its history', () => {
    told(project, '2 hours');
    expect(statuses(project, 'FIRST')['monitor.volume']).toBe('PASSED');
    project.run(`CREATE OR REPLACE TABLE FIRST AS ${rows(3)}`);
    expect(told(project)).toEqual([expect.stringMatching(/It has 3 rows; expected \d+ to \d+/)]);
    const steward = project.as('SNOWSTEWARD_STEWARD');
    expect(
      steward.execute("SELECT METRIC_COUNT FROM SHOP.DQ.DATA_QUALITY_ALERTS WHERE RULE_NAME = 'monitor.volume'").rows,
    ).toEqual([[3]]);
    project.call('RESOLVE_INCIDENT', 'FIRST:monitor.volume');
    told(project);
    expect(statuses(project, 'FIRST')['monitor.volume']).toBe('PASSED');
  });

  test('the report has its results', () => {
    const items = project.rows(String(project.build.files.get('account/report.sql')));
    const rules = items
      .filter(([section]) => section === 'rules')
      .map(([, item]) => JSON.parse(String(item).replaceAll('undefined', 'null')));
    expect(rules).toContainEqual(
      expect.objectContaining({ table: 'SHOP.SALES.FIRST', rule: 'monitor.volume', unit: 'rows', stewards: [OPS] }),
    );
  });

  test('a paused table is left alone, and a dropped one is told once', () => {
    project.call('PAUSE_CHECKS', { table: 'LATER' });
    project.run('DROP TABLE LATER');
    expect(told(project)).toEqual([]);
    project.call('RESUME_CHECKS', { table: 'LATER' });
    expect(told(project, '3 hours')).toEqual([expect.stringMatching(/LATER[^]*was dropped or renamed/)]);
    expect(Object.values(statuses(project, 'LATER'))).not.toContain('PASSED');
    expect(project.rows('SELECT STATE FROM DQ.DQ_INCIDENTS WHERE RESOLVED_AT IS NULL')).toEqual([['ACKNOWLEDGED']]);
  });

  test('the watchdog leaves its incidents alone, and a monitor that stops is overdue', () => {
    project.run('ALTER TASK DQ.DQ_MONITOR_EVERY_60_MINUTES SUSPEND');
    const messages = project.advance('4 hours', 'platform@example.com');
    expect(messages.map(({ body }) => body)).toEqual([expect.stringContaining('DQ_MONITOR_EVERY_60_MINUTES')]);
    expect(project.rows('SELECT DISTINCT OVERDUE FROM DQ.DQ_STATUS')).toEqual([[true]]);
    expect(project.value('SELECT COUNT(*) FROM DQ.DQ_INCIDENTS WHERE RESOLVED_AT IS NULL')).toBe(1);
  });

  test('narrowing it forgets the tables that it leaves, and a pattern without tables is an error', () => {
    project.redeploy([defineMonitor({ tables: ['FIRST', 'NONE_*', 'NO_DB.RAW.*'], steward: OPS })], {
      onlyChanged: true,
    });
    expect(project.rows('SELECT DISTINCT TABLE_NAME FROM DQ.DQ_STATUS')).toEqual([['SHOP.SALES.FIRST']]);
    expect(told(project).join()).toMatch(/No table that this role may see/);
    expect(project.rows("SELECT TABLE_NAME FROM DQ.DQ_STATUS WHERE STATUS = 'ERROR' ORDER BY 1")).toEqual([
      ['NO_DB.RAW."*"'],
      ['SHOP.SALES."NONE_*"'],
    ]);
    project.run(`CREATE TABLE NONE_1 AS ${rows(1)}`);
    expect(told(project)).toEqual([expect.stringContaining('recovered')]);
    expect(statuses(project, '"NONE_*"')).toEqual({});
  });

  test('removing it leaves only the history', () => {
    project.redeploy([], { onlyChanged: true });
    expect(project.rows("SHOW TASKS LIKE 'DQ_MONITOR%' IN SCHEMA DQ")).toEqual([]);
    expect(project.rows("SHOW PROCEDURES LIKE 'DQ_MONITOR' IN SCHEMA DQ")).toEqual([]);
    expect(project.rows('SELECT * FROM DQ.DQ_INCIDENTS WHERE RESOLVED_AT IS NULL')).toEqual([]);
    expect(project.rows("SELECT * FROM DQ.DQ_STATE WHERE KIND IN ('result', 'sighting', 'past', 'baseline')")).toEqual(
      [],
    );
    expect(project.value('SELECT COUNT(*) FROM DQ.DATA_QUALITY_AUDIT_LOG')).toBeGreaterThan(0);
  });
});

test("it starts from TABLE_DML_HISTORY, in schemas that are made later too, and joins the database's future grants", () => {
  using project = deployProject({
    definitions: [defineMonitor({ tables: ['SALES.*', 'LAKE.RAW_*.*'], steward: OPS })],
    config: { watchdog: 'manual', timeZone: 'Europe/Berlin' },
    grants: 'setup',
    setup: `CREATE DATABASE LAKE; USE SCHEMA SHOP.SALES; CREATE ROLE BI; GRANT SELECT ON FUTURE TABLES IN DATABASE SHOP TO ROLE BI`,
  });
  expect(project.rows('SHOW FUTURE GRANTS IN SCHEMA SHOP.SALES').flat()).not.toContain('TABLE');
  project.run(`CREATE SCHEMA LAKE.RAW_1; CREATE TABLE LAKE.RAW_1.T (N INT); USE SCHEMA SHOP.SALES`);
  project.run(`CREATE TABLE EVENTS AS ${rows(5000)}`);
  const engine = String(project.build.files.get('migrations/runtime/R__dq_100_engine_anomaly.sql'));
  project.as('SNOWSTEWARD').execute(onUsageTables(project, engine.slice(engine.indexOf('CREATE OR REPLACE'))));
  project.run(`GRANT USAGE ON DATABASE USED TO ROLE SNOWSTEWARD; GRANT USAGE ON SCHEMA USED.UP TO ROLE SNOWSTEWARD;
    GRANT SELECT ON ALL TABLES IN SCHEMA USED.UP TO ROLE SNOWSTEWARD;
    INSERT INTO USED.UP.TABLE_DML_HISTORY (START_TIME, DATABASE_NAME, SCHEMA_NAME, TABLE_NAME, ROWS_ADDED, ROWS_REMOVED, ROWS_UPDATED)
    SELECT DATEADD('hour', -ID, CURRENT_TIMESTAMP()), 'SHOP', 'SALES', 'EVENTS', 10, 0, 0 FROM (${rows(400)})`);
  expect(told(project)).toEqual([]);
  expect(statuses(project, 'EVENTS')['monitor.freshness']).toBe('PASSED');
  expect(project.value("SELECT COUNT(*) FROM DQ.DQ_STATUS WHERE TABLE_NAME = 'LAKE.RAW_1.T'")).toBe(3);
  expect(told(project, '4 hours')).toEqual([expect.stringMatching(/EVENTS[^]*last loaded 4 hours ago/)]);
  project.run(`INSERT INTO EVENTS ${rows(10)}`);
  expect(told(project)).toEqual([expect.stringContaining('recovered')]);
});

test('a table that comes back with other columns is news, and uninstalling retires that', () => {
  using project = deployProject({
    definitions: [defineMonitor({ tables: 'SALES.*', steward: OPS, schedule: 'manual' })],
    config: { watchdog: 'manual' },
    setup: `CREATE TABLE T AS ${rows(1)}`,
  });
  const after = (change: string) => {
    project.run(`${change}; EXECUTE TASK DQ.DQ_MONITOR_BY_HAND`);
    return told(project, '5 minutes');
  };
  expect(after('SELECT 1')).toEqual([]);
  expect(after('DROP TABLE T')).toEqual([expect.stringContaining('dropped or renamed')]);
  expect(after('CREATE TABLE T AS SELECT SEQ4() AS ID FROM TABLE(GENERATOR(ROWCOUNT => 1))')).toEqual([
    expect.stringContaining('A was dropped'),
  ]);
  project.run(String(project.build.files.get('account/uninstall.sql')));
  expect(project.rows('SELECT * FROM SHOP.DQ.DQ_INCIDENTS WHERE RESOLVED_AT IS NULL')).toEqual([]);
});

test('the watchdog tells of a task that was dropped by hand, but not of one that a deployment removed', () => {
  using project = deployProject({
    definitions: [defineMonitor({ tables: 'SALES.*', steward: OPS })],
    config: { watchdog: 'manual' },
    setup: `CREATE TABLE FIRST AS ${rows(1)}`,
  });
  const watched = () => {
    project.run('EXECUTE TASK DQ.DQ_WATCHDOG');
    return project.advance('2 minutes', 'platform@example.com').map(({ subject }) => subject);
  };
  project.run('ALTER TASK DQ.DQ_MONITOR_EVERY_60_MINUTES SUSPEND; DROP TASK DQ.DQ_MONITOR_EVERY_60_MINUTES');
  expect(watched()).toEqual([expect.stringMatching(/DQ_MONITOR_EVERY_60_MINUTES.*is missing/)]);
  project.redeploy([], { onlyChanged: true });
  expect(watched()).toEqual([expect.stringContaining('no longer missing')]);
});
