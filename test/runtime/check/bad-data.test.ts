// Bad data is not published, and is not called recovered.
import { check, column, definePipeline, defineTable, sql } from 'snowsteward';
import { afterAll, describe, expect, it } from 'vitest';
import { SnowflakeError } from '../../../src/sandbox/index.js';
import { deployProject } from '../../support/project.js';

const table = (name: string, options: object) =>
  defineTable({
    name,
    steward: `${name.toLowerCase()}@example.com`,
    columns: { N: column.number().notNull() },
    ...options,
  });
const ruled = (name: string, rule: unknown, options = {}) => table(name, { rules: () => ({ rule }), ...options });
const unread = { columns: {} };
const windowed = {
  window: { column: 'AT', last: '1 hour' },
  columns: { N: column.number().notNull(), AT: column.timestampNtz().notNull() },
};
const total = check.metric(sql`COALESCE(SUM(N), 0)`);
const dated = (name: string, rule: (at: never) => unknown) =>
  table(name, { columns: { AT: column.timestampNtz() }, rules: (c: { AT: never }) => ({ rule: rule(c.AT) }) });
const lastHour = (at: never) => check.rowCount({ window: { column: at, last: '1 hour' } });
// SQL this long is laid out afresh in its table's file, blanks included.
const LONG = sql`'a text that is long enough to make the line too wide for the file in which its rule is stored' <> ''`;
const OWN_START = sql`dateadd('hour',-1,convert_timezone('UTC',current_timestamp))::TIMESTAMP_NTZ`;
const lookingBack = [
  ...['GAP', 'FILLED'].map((name) => dated(name, (at) => check.noGaps(at, { every: '1 hour', last: '1 hour' }))),
  dated('BURST', (at) => check.recentRows(at, { within: '1 hour', max: 0 })),
  dated('OWN_WINDOW', (at) => check.rowCount({ max: 0, where: sql`${at} > ${OWN_START} AND ${LONG}` })),
  dated('OLD_WINDOW', (at) => check.recentRows(at, { within: '1 hour', max: 0 })),
  dated('INNER_WINDOW', (at) =>
    check.reconciles({ metric: lastHour(at), with: check.rowCount({ of: table('BARE', {}) }) }),
  ),
];
const source = ruled('SOURCE', check.changesAtMost(total, '20%'));
const tables = [
  source,
  ruled('STEADY', check.changesAtMost(total, '20%')),
  ruled('REMEASURED', check.changesAtMost(total, '20%')),
  ruled('RELEASED', check.changesAtMost(total, '20%')),
  ruled('HOURLY', check.anomaly(total, { season: 'hour' })),
  ruled('SHAPE', check.noSchemaDrift()),
  ruled('OLD_SHAPE', check.noSchemaDrift()),
  table('BARE', {}),
  table('SKIPPED', { skipUnchanged: true }),
  ruled('UNREAD', check.columnCount({ min: 1 }), unread),
  ruled('WARNED', check.rowCount({ min: 1, severity: 'warning' })),
  ruled('FILTERED', check.rowCount({ max: 0, where: sql`N < 0` })),
  ruled('COUNTED', check.rowCount({ max: 10 })),
  table('ALLOWED', { allowEmpty: true }),
  table('EMPTIED', {}),
  table('EDITED', {}),
  table('MILD', { severity: 'warning' }),
  table('SWITCHED_OFF', {}),
  ...lookingBack,
  ...['AGED', 'MENDED', 'UNDATED'].map((name) => table(name, windowed)),
];
const load = definePipeline({
  name: 'LOAD',
  steward: 'ops@example.com',
  schedule: 'manual',
  retries: 1,
  steps: (s) => {
    const gate = s.gate('gate', [source], { blockOn: 'error' });
    s.sql('publish', sql`INSERT OVERWRITE INTO SHOP.SALES.MART SELECT * FROM ${source}`, { after: [gate] });
  },
});
const names =
  'MART SOURCE STEADY REMEASURED RELEASED HOURLY SHAPE OLD_SHAPE BARE SKIPPED UNREAD WARNED FILTERED COUNTED ALLOWED EMPTIED AGED MENDED UNDATED EDITED MILD SWITCHED_OFF GAP FILLED BURST INNER_WINDOW OWN_WINDOW OLD_WINDOW';
const project = deployProject({
  definitions: [...tables, load],
  config: { engine: 'scan', schedule: 'manual', watchdog: 'manual' },
  setup: names.replace(/\w+/g, 'CREATE TABLE $& (N NUMBER, AT TIMESTAMP_NTZ);'),
});
afterAll(() => project.close());

const fill = (name: string, value: number | null) =>
  project.run(`INSERT OVERWRITE INTO ${name} (N, AT) SELECT ${value}, SYSDATE()`);
const status = (name: string) => project.check([`SHOP.SALES.${name}`]).rule.status;
const statusAt = (name: string, value: number) => (fill(name, value), status(name));
const raising = (name: string) => () => project.call('RUN_CHECKS', { table: name, raiseOn: 'error' });
const accept = (name: string) => project.call('RESOLVE_INCIDENT', `${name}:rule`, 'Planned.');
function told(name: string) {
  project.messages();
  project.call('NOTIFY_STEWARD', name);
  return project
    .messages()
    .map(({ subject, body }) => `${subject} ${body}`)
    .join();
}

describe('a gate', () => {
  const published = () => {
    project.run('EXECUTE TASK DQ.LOAD');
    project.advance('10 minutes');
    return project.rows('SELECT N FROM MART').flat();
  };

  it('is shut by a table that never had a row', () => {
    fill('MART', 7);
    expect(published()).toEqual([7]);
    expect(project.value("SELECT MESSAGE FROM DQ.DQ_PIPELINE_STEPS WHERE STEP_NAME = 'gate'")).toContain(
      'SOURCE is empty',
    );
  });

  it('stays shut through a retry, until the change is accepted', () => {
    fill('SOURCE', 100);
    expect(published()).toEqual([100]);
    fill('SOURCE', 1);
    expect(published()).toEqual([100]);
    accept('SOURCE');
    expect(published()).toEqual([1]);
  });
});

describe('a baseline', () => {
  it('does not move to a failed value, and the message offers to accept it', () => {
    expect(statusAt('STEADY', 100)).toBe('SKIPPED');
    fill('STEADY', 10);
    expect(told('STEADY')).toContain('RESOLVE_INCIDENT');
    expect(raising('STEADY')).toThrow('rule on SHOP.SALES.STEADY');
  });

  it('stays if the data was mended before the incident was resolved by hand', () => {
    expect(accept('STEADY')).toContain('is accepted');
    expect([100, 10].map((value) => statusAt('STEADY', value))).toEqual(['PASSED', 'FAILED']);
  });

  it('moves to the value that was accepted, and not to whatever comes next', () => {
    accept('STEADY');
    expect([5000, 10].map((value) => statusAt('STEADY', value))).toEqual(['FAILED', 'PASSED']);
  });

  it('moves in every season by one acceptance', () => {
    for (const hour of [0, 1]) {
      if (hour === 1) project.advance('1 hour');
      fill('HOURLY', 100);
      for (let run = 0; run < 5; run++) status('HOURLY');
    }
    expect(statusAt('HOURLY', 10)).toBe('FAILED');
    accept('HOURLY');
    project.advance('23 hours');
    expect([10, 100].map((value) => statusAt('HOURLY', value))).toEqual(['PASSED', 'FAILED']);
  });

  it('loses the failed value that the first release put in it', () => {
    [100, 10].forEach((value) => statusAt('RELEASED', value));
    project.run(`UPDATE DQ.DQ_STATE_LOG SET STATE = OBJECT_CONSTRUCT('series', STATE:series, 'values', PARSE_JSON('[100, 10]'))
      WHERE KIND = 'history' AND TABLE_NAME LIKE '%RELEASED'`);
    expect(told('RELEASED')).toContain('is failing');
    expect(status('RELEASED')).toBe('FAILED');
  });

  it('tells a level that has lasted 7 days as accepted', () => {
    project.advance('7 days');
    const message = told('RELEASED');
    expect(message).toContain('rule was accepted at its new level');
    expect(message).not.toContain('recovered');
  });
});

describe('drift', () => {
  const changes = (name: string) =>
    project
      .rows(`SELECT CHANGE_TYPE FROM DQ.DQ_SCHEMA_CHANGES WHERE TABLE_NAME = 'SHOP.SALES.${name}' ORDER BY DETECTED_AT`)
      .flat();

  it('fails until it is undone or accepted, and each change is logged once', () => {
    const after = (change: string) => (project.run(`ALTER TABLE SHAPE ${change}`), status('SHAPE'));
    status('SHAPE');
    expect([after('ADD COLUMN A DATE'), status('SHAPE'), after('DROP COLUMN A')]).toEqual([
      'FAILED',
      'FAILED',
      'PASSED',
    ]);
    after('ADD COLUMN CODE VARCHAR');
    accept('SHAPE');
    expect(status('SHAPE')).toBe('PASSED');
    project.run("CREATE OR REPLACE TABLE SHAPE (N NUMBER, AT TIMESTAMP_NTZ, CODE VARCHAR COLLATE 'en-ci')");
    expect(status('SHAPE')).toBe('FAILED');
    expect(changes('SHAPE')).toEqual(['ADD', 'DROP', 'ADD', 'TYPE_CHANGE']);
  });

  it('is not raised by a list of columns that was stored without collations', () => {
    project.run(`CREATE OR REPLACE TABLE OLD_SHAPE (N NUMBER, CODE VARCHAR(9) COLLATE 'en-ci');
      INSERT INTO DQ.DQ_STATE_LOG (KIND, TABLE_NAME, ITEM, RECORDED_AT, STATE)
      SELECT 'columns', 'SHOP.SALES.OLD_SHAPE', '', CURRENT_TIMESTAMP(),
        PARSE_JSON('{"columns": [{"name": "N", "type": "NUMBER(38,0)"}, {"name": "CODE", "type": "TEXT(9)"}], "since": 1}')`);
    expect([status('OLD_SHAPE'), changes('OLD_SHAPE')]).toEqual(['PASSED', []]);
    project.run('CREATE OR REPLACE TABLE OLD_SHAPE (N NUMBER, CODE VARCHAR(9))');
    expect(status('OLD_SHAPE')).toBe('FAILED');
  });
});

describe('an empty table', () => {
  it.each(['BARE', 'SKIPPED', 'SKIPPED', 'UNREAD', 'WARNED', 'FILTERED'])('makes raiseOn raise: %s', (name) => {
    expect(raising(name)).toThrow(`SHOP.SALES.${name} is empty`);
  });

  it.each(['COUNTED', 'ALLOWED'])('is fine if the table says so: %s', (name) => {
    project.run(`INSERT INTO ${name} (N) VALUES (1); CALL DQ.NOTIFY_STEWARD('${name}'); TRUNCATE TABLE ${name};`);
    expect(raising(name)()).toMatchObject({ problems: [], empty: [] });
  });

  it('makes raiseOn raise if it is named, though none of its rules is severe enough to run', () => {
    fill('EDITED', 1);
    const options = { tables: ['MILD', 'EDITED'], severity: 'error', raiseOn: 'error' };
    expect(() => project.call('RUN_CHECKS', options)).toThrow('SHOP.SALES.MILD is empty');
  });

  it('is no recovery', () => {
    fill('EMPTIED', null);
    told('EMPTIED');
    project.run('TRUNCATE TABLE EMPTIED');
    const message = told('EMPTIED');
    expect(message).toContain('passes only because the table is empty');
    expect(message).not.toContain('recovered');
  });
});

describe('a window', () => {
  it('tells rows that have aged out from rows that were mended', () => {
    for (const name of ['AGED', 'MENDED']) {
      fill(name, null);
      told(name);
    }
    project.run('UPDATE MENDED SET N = 1');
    project.advance('2 hours');
    expect(told('AGED')).toContain('N.notNull passes only because the failing rows have aged out of its window');
    expect(told('MENDED')).toContain('N.notNull has recovered');
  });

  it("is also the `last` of noGaps, the `within` of recentRows, and one in a metric, an author's SQL or an old row", () => {
    const aged = ['GAP', 'BURST', 'INNER_WINDOW', 'OWN_WINDOW', 'OLD_WINDOW'];
    project.run(`UPDATE DQ.DQ_RULE_SQL SET FORMAT = 1, SPEC = OBJECT_DELETE(SPEC::OBJECT, 'windows')
      WHERE TABLE_NAME = 'SHOP.SALES.OLD_WINDOW'`);
    const hoursAgo = (hours: number) => `SELECT DATEADD(HOUR, -${hours}, SYSDATE())`;
    for (const name of [...aged, 'FILLED']) {
      fill(name, 1);
      expect(told(name)).toContain('rule is failing');
    }
    project.run(`INSERT INTO FILLED (AT) ${hoursAgo(1)}`);
    project.advance('61 minutes');
    for (const name of ['GAP', 'FILLED']) project.run(`INSERT INTO ${name} (AT) ${hoursAgo(1)}`);
    for (const name of aged) expect(told(name)).toContain('rule passes only because the failing rows have aged out');
    expect(told('FILLED')).toContain('rule has recovered');
  });

  it('hides no NULL from the rules about its own column', () => {
    project.run("INSERT INTO UNDATED VALUES (NULL, NULL), (NULL, '2020-01-01')");
    expect(project.check(['SHOP.SALES.UNDATED'])).toMatchObject({
      'AT.notNull': { status: 'FAILED' },
      'N.notNull': { status: 'PASSED' },
    });
  });
});

it('names the remedy for a lost grant by the code of the error, whatever its words', () => {
  const messageOf = (code: string, words: string) => {
    project.sandbox.intercept(({ sql: text }) => {
      if (text.includes('FROM SHOP.SALES.MILD')) throw new SnowflakeError(code, '42000', words);
    });
    const { message } = project.check(['SHOP.SALES.MILD'])['N.notNull'];
    project.sandbox.intercept(null);
    return message;
  };
  expect(messageOf('002003', 'Other words.')).toContain('futureGrants');
  expect(messageOf('003001', 'Other words.')).toContain('futureGrants');
  expect(messageOf('100038', "Numeric value 'SQL Insufficient privileges' is not recognized")).not.toContain(
    'futureGrants',
  );
});

describe('a rule that is changed', () => {
  it('is not said to have recovered', () => {
    fill('EDITED', null);
    told('EDITED');
    project.run(
      `UPDATE DQ.DQ_RULE_SQL SET FAILS_WHEN = 'FALSE', FINGERPRINT = 'edited' WHERE TABLE_NAME = 'SHOP.SALES.EDITED'`,
    );
    expect(told('EDITED')).toContain('N.notNull passes now that the rule has been edited');
  });

  it('nor if it first had to learn anew', () => {
    statusAt('REMEASURED', 100);
    fill('REMEASURED', 1);
    told('REMEASURED');
    project.run(
      `UPDATE DQ.DQ_RULE_SQL SET VALUE_SQL = 'COUNT(N)', FINGERPRINT = 'edited' WHERE TABLE_NAME = 'SHOP.SALES.REMEASURED' AND RULE_NAME = 'rule'`,
    );
    expect(status('REMEASURED')).toBe('SKIPPED');
    expect(told('REMEASURED')).toContain('rule passes now that the rule has been edited');
  });

  it('makes raiseOn raise if it was the last of a named table to be switched off', () => {
    fill('SWITCHED_OFF', null);
    project.run("UPDATE DQ.DMF_METADATA SET ACTIVE_FLAG = 'N' WHERE TABLE_NAME = 'SHOP.SALES.SWITCHED_OFF'");
    expect(() => project.call('RUN_CHECKS', { tables: ['SWITCHED_OFF', 'ALLOWED'], raiseOn: 'error' })).toThrow(
      'SHOP.SALES.SWITCHED_OFF was not checked',
    );
  });
});

describe('a paused table', () => {
  it('does not look healthy to the caller of NOTIFY_STEWARD', () => {
    project.call('PAUSE_CHECKS', { table: 'MILD' });
    expect(project.call('NOTIFY_STEWARD', 'MILD')).toContain('It is paused');
  });
});

describe('on the dmf engine', () => {
  it("lets none of Snowflake's own passes end a drift, and fires no alert for a table that may be empty", () => {
    using native = deployProject({
      definitions: [
        ruled('SHAPE', check.noSchemaDrift(), { nativeSchedule: '30 minutes' }),
        table('ALLOWED', { allowEmpty: true }),
      ],
      config: { engine: 'dmf', watchdog: 'manual' },
      setup: 'CREATE TABLE SHAPE (N NUMBER); CREATE TABLE ALLOWED (N NUMBER); INSERT INTO ALLOWED VALUES (1);',
    });
    native.advance('61 minutes');
    native.run('ALTER TABLE SHAPE ADD COLUMN A DATE; TRUNCATE TABLE ALLOWED;');
    expect(native.advance('2 hours').map(({ subject }) => subject)).toEqual([
      '[error] SHOP.SALES.SHAPE: rule is failing',
    ]);
    expect(native.rows('SELECT RULE_NAME, STATE FROM DQ.DQ_INCIDENTS')).toEqual([['rule', 'OPEN']]);
    expect(native.value("SELECT COUNT(*) FROM DQ.DATA_QUALITY_AUDIT_LOG WHERE TABLE_NAME LIKE '%ALLOWED'")).toBe(1);
  });
});
