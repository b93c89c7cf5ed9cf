import { defineCleansed, sql } from 'snowsteward';
import { expect, onTestFinished, test, vi } from 'vitest';
import { missingGrants, readPrivileges } from '../../../src/runtime/preflight/privileges.js';
import { readGrantable } from '../../../src/runtime/preflight/shared-databases.js';
import * as shown from '../../../src/runtime/db/shown.js';
import { readingGrants } from '../../../src/shared/sql/grants.js';
import { records } from '../../support/sandbox.js';
import { firstDay, pager, table } from '../../support/administrator.js';

function deployed(definitions = [table('ORDERS'), table('OPEN_ORDERS')]) {
  const day = firstDay(definitions);
  day.script('setup');
  day.deploy();
  const preflight = (status: string, options = '') =>
    records(day.db, `CALL DQ.PREFLIGHT(${options})`).filter((row) => row.STATUS === status);
  return { ...day, role: day.build.plan.role, preflight };
}

test('after setup.sql nothing is missing; each loss is named with a statement that mends it', () => {
  const { role, run, preflight } = deployed();
  expect(preflight('OK')).toMatchObject([{ PROBLEM: expect.stringContaining(role) }]);

  run(`REVOKE EXECUTE ALERT ON ACCOUNT FROM ROLE ${role}; REVOKE SELECT ON TABLE ORDERS FROM ROLE ${role};
    DROP VIEW OPEN_ORDERS; CREATE VIEW OPEN_ORDERS AS SELECT * FROM ORDERS;
    ALTER NOTIFICATION INTEGRATION DQ_EMAIL SET ENABLED = FALSE;`);
  const fixes = preflight('MISSING').map((row) => row.FIX);
  expect(fixes).toEqual([
    `GRANT EXECUTE ALERT ON ACCOUNT TO ROLE ${role};`,
    `GRANT SELECT ON VIEW SHOP.SALES.OPEN_ORDERS TO ROLE ${role};`,
    `GRANT SELECT ON TABLE SHOP.SALES.ORDERS TO ROLE ${role};`,
    'ALTER NOTIFICATION INTEGRATION DQ_EMAIL SET ENABLED = TRUE;',
  ]);
  expect(preflight('OK')).toEqual([]);

  run(`${fixes.join('\n')} DROP INTEGRATION DQ_EMAIL;`);
  run(
    preflight('MISSING')
      .map((row) => row.FIX)
      .join('\n'),
  );
  expect(preflight('MISSING')).toEqual([]);
});

test('a privilege counts when it comes through other roles, and another role can be checked', () => {
  const { role, run, preflight } = deployed();
  run(`REVOKE SELECT ON TABLE ORDERS FROM ROLE ${role}; CREATE ROLE READER; CREATE ROLE ANALYST;
    GRANT SELECT ON TABLE ORDERS TO ROLE READER; GRANT ROLE READER TO ROLE ANALYST; GRANT ROLE ANALYST TO ROLE ${role};`);
  expect(preflight('MISSING')).toEqual([]);
  const problems = preflight('MISSING', `PARSE_JSON('{"role": "analyst"}')`).map((row) => row.PROBLEM);
  expect(problems).toContain('ANALYST lacks EXECUTE TASK on ACCOUNT.');
  expect(problems).not.toContain('ANALYST lacks SELECT on TABLE SHOP.SALES.ORDERS.');
  expect(() => preflight('OK', `PARSE_JSON('{"rol": "analyst"}')`)).toThrow('PREFLIGHT takes one option');
});

test('it names the policies that could hide rows, a table that does not exist and a missing webhook', () => {
  const { run, preflight } = deployed([table('ORDERS', { steward: pager }), table('LATER')]);
  run(`CREATE ROW ACCESS POLICY SOME_ROWS AS (N NUMBER) RETURNS BOOLEAN -> N > 0;
    ALTER TABLE ORDERS ADD ROW ACCESS POLICY SOME_ROWS ON (ID);
    CREATE MASKING POLICY BLUR AS (N NUMBER) RETURNS NUMBER -> 0;
    ALTER TABLE ORDERS ADD COLUMN TOTAL NUMBER;
    ALTER TABLE ORDERS MODIFY COLUMN TOTAL SET MASKING POLICY BLUR;`);
  expect(preflight('WARNING').map((row) => row.PROBLEM)).toEqual([
    'The masking policy SHOP.SALES.BLUR may change what checks see in TOTAL of SHOP.SALES.ORDERS.',
    'The row access policy SHOP.SALES.SOME_ROWS may hide rows of SHOP.SALES.ORDERS from its checks.',
  ]);
  expect(preflight('MISSING')).toMatchObject([
    { PROBLEM: 'SHOP.SALES.LATER does not exist, or is not granted.' },
    { PROBLEM: expect.stringContaining('DQ_PD'), FIX: 'Run account/webhooks.sql.' },
  ]);
});

test('a hand-written rule in a project on scan needs the privileges of DMFs, and none for alerts', () => {
  const { role, run, preflight } = deployed([table('ORDERS', { engine: 'scan' })]);
  run(`INSERT INTO DQ.DMF_METADATA (RULE_NAME, TABLE_NAME, COLUMN_NAME, DMF_NAME, DMF_SCHEDULE)
    VALUES ('by hand', 'orders', 'ID', 'NULL_COUNT', '60 MINUTE')`);
  const fixes = preflight('MISSING').map((row) => row.FIX);
  expect(fixes).toEqual([
    `GRANT EXECUTE DATA METRIC FUNCTION ON ACCOUNT TO ROLE ${role};`,
    `GRANT APPLICATION ROLE SNOWFLAKE.DATA_QUALITY_MONITORING_VIEWER TO ROLE ${role};`,
  ]);
  run(fixes.join('\n'));
  expect(preflight('MISSING')).toEqual([]);
});

test('it finds its tables in a database that is so large that Snowflake lists them only one by one', () => {
  const { db, preflight } = deployed();
  db.intercept(({ sql }) => {
    if (/INFORMATION_SCHEMA\.TABLES(?!\s+WHERE)|TABLE_NAME IN \('\w+', /.test(sql)) {
      throw new Error('Information schema query returned too much data.');
    }
  });
  expect(preflight('OK')).toHaveLength(1);
});

test('it asks for change tracking on a replaced source, but not for a table that refreshes in full', () => {
  const made = (name: string, from: string, options = {}) =>
    defineCleansed({ name, from: sql.table(from), refresh: { lag: '1 hour' }, ...options });
  const { run, preflight } = deployed([made('A', 'ORDERS', { refreshMode: 'incremental' }), made('B', 'OPEN_ORDERS')]);
  const fixes = () => preflight('MISSING').flatMap(({ FIX }) => (String(FIX).includes('TRACKING') ? [FIX] : []));
  expect(fixes()).toEqual([]);
  run('CREATE OR REPLACE TABLE ORDERS COPY GRANTS AS SELECT 2 AS ID');
  expect(fixes()).toEqual(['ALTER TABLE SHOP.SALES.ORDERS SET CHANGE_TRACKING = TRUE;']);
  run(fixes().join());
  expect(fixes()).toEqual([]);
});

// The sandbox has no shares, so the rows of SHOW are given here.
test('a shared database needs IMPORTED PRIVILEGES, which Snowflake shows as USAGE, or a role of its own', () => {
  const grant = (privilege: string, on: string, name: string) => ({ privilege, granted_on: on, name });
  const usage = grant('USAGE', 'DATABASE', 'BOUGHT');
  const fixes = (table: string, ...held: shown.ShownRow[]) => {
    const answers: Record<string, shown.ShownRow[]> = {
      'SHOW DATABASES': [
        { name: 'BOUGHT', kind: 'IMPORTED DATABASE' },
        { name: 'OURS', kind: 'STANDARD' },
      ],
      'SHOW GRANTS TO ROLE R': held,
      'SHOW GRANTS TO DATABASE ROLE BOUGHT.SOME_ROLE': [
        usage,
        grant('USAGE', 'SCHEMA', 'BOUGHT.S'),
        grant('SELECT', 'TABLE', 'BOUGHT.S.T'),
      ],
    };
    vi.spyOn(shown, 'shownRows').mockImplementation((statement) => answers[statement] ?? []);
    const privileges = readPrivileges('R');
    const needed = readingGrants({ home: 'SHOP.DQ', tables: [table] }).map(readGrantable(privileges));
    return [...new Set(missingGrants(privileges, needed).map(({ fix }) => fix))];
  };
  onTestFinished(() => void vi.restoreAllMocks());
  const imported = ['GRANT IMPORTED PRIVILEGES ON DATABASE BOUGHT TO ROLE R;'];
  const ownRole = grant('USAGE', 'DATABASE_ROLE', 'BOUGHT.SOME_ROLE');
  expect(fixes('BOUGHT.S.T')).toEqual(imported);
  expect(fixes('BOUGHT.S.T', usage)).toEqual([]);
  expect(fixes('BOUGHT.S.T', ownRole)).toEqual([]);
  expect(fixes('BOUGHT.S.OTHER', ownRole)).toEqual(imported);
  expect(fixes('OURS.S.T', grant('USAGE', 'DATABASE', 'OURS'))).toHaveLength(2);
});
