import { check, column, defineTable } from 'snowsteward';
import { expect, test } from 'vitest';
import { deployer } from '../../support/deployer.js';
import { buildDefinitions, deployProject } from '../../support/project.js';
import { attachments } from '../../support/snapshot.js';

const table = (more = {}) => defineTable({ name: 'T', columns: { ID: column.number().notNull() }, ...more });
const setup = 'CREATE TABLE T (ID NUMBER); INSERT INTO T VALUES (1)';
const lean = {
  engine: 'scan',
  steward: 'ops@example.com',
  leaveOut: ['handWrittenRules', 'profiles', 'otherTools', 'explanations', 'preflight', 'insight'],
};
const BY_HAND = `INSERT INTO DQ.DMF_METADATA (RULE_NAME, TABLE_NAME, COLUMN_NAME, DMF_NAME) VALUES ('r', 'T', 'ID', 'NULL_COUNT')`;
const OPTIONAL = ['DQ_EXTRAS', 'DQ_NATIVE', 'DQ_PIPELINE'];

const procedures = (project) => project.records('SHOW PROCEDURES IN SCHEMA DQ').map(({ name }) => name);
const optional = (project) => OPTIONAL.filter((name) => procedures(project).includes(name));

test('with everything left out, rules are checked and told, and what is missing says so', () => {
  using project = deployProject({ definitions: [table()], config: lean, setup });
  expect(optional(project)).toEqual([]);
  project.run('INSERT INTO T VALUES (NULL)');
  expect(project.advance('61 minutes').flatMap(({ to }) => to)).toEqual(['ops@example.com']);
  expect(project.call('FAILING_ROWS', 'T', 'ID.notNull')).toBeNull();

  expect(() => project.call('APPLY_DMFS')).toThrow('Take handWrittenRules out of leaveOut');
  expect(() => project.call('PROFILE_TABLE', 'T')).toThrow('Take profiles out of leaveOut');
  expect(() => project.call('EXPLAIN_FAILURE', 'T', 'A.notNull')).toThrow('Take explanations out of leaveOut');
  expect(() => project.call('RECORD_RESULTS', 'dbt', {})).toThrow('Take otherTools out of leaveOut');
  expect(() => project.call('PREFLIGHT')).toThrow('Take preflight out of leaveOut');
  project.run(BY_HAND);
  expect(project.call('RUN_CHECKS')).toMatchObject({ errors: 1 });
  expect(project.value("SELECT MESSAGE FROM DQ.DQ_STATUS WHERE RULE_NAME = 'r'")).toMatch(/Take handWrittenRules out/);
  expect(() => project.redeploy()).toThrow('hand-written rules that are switched on');
});

test('with schemachange, parts go and come back, and DMFs are detached before their engine goes', () => {
  const whole = { definitions: [table()], config: { steward: 'ops@example.com' } };
  using project = deployProject({ ...whole, setup });
  const schemachange = deployer(project.sandbox, project.build.files);
  const attached = () => attachments(project.sandbox, 'SHOP.SALES.T').associations.length;
  expect(attached()).toBe(2);

  // What the first release called its internal procedures.
  project
    .as('SNOWSTEWARD')
    .execute(
      `CREATE PROCEDURE DQ.DQ_PLAN_RUN(OPTIONS VARIANT DEFAULT NULL) RETURNS VARIANT LANGUAGE JAVASCRIPT AS 'return 1;'`,
    );
  schemachange.run(buildDefinitions({ ...whole, config: lean }).files);
  expect([optional(project), attached()]).toEqual([[], 0]);
  expect(procedures(project)).not.toContain('DQ_PLAN_RUN');
  expect(() => project.rows('SELECT * FROM DQ.DQ_KPIS')).toThrow('does not exist');

  schemachange.run(project.build.files);
  expect([optional(project), attached()]).toEqual([['DQ_EXTRAS', 'DQ_NATIVE'], 2]);
  expect(project.as('SNOWSTEWARD_STEWARD').execute('SELECT * FROM SHOP.DQ.DQ_KPIS')).toBeDefined();
  expect(project.call('PROFILE_TABLE', 'T')).toMatchObject({ rowsProfiled: 1 });
});

test('a rule whose code was never deployed is an ERROR, and costs no other rule its result', () => {
  const rules = () => ({ steady: check.changesAtMost(check.rowCount(), '10%'), shape: check.noSchemaDrift() });
  const columns = { ID: column.number().notNull(), AT: column.timestampLtz() };
  using project = deployProject({
    definitions: [table({ rules, columns, incremental: { by: 'AT' } })],
    config: lean,
    setup: `${setup}; ALTER TABLE T ADD COLUMN AT TIMESTAMP_LTZ`,
  });
  const { files } = buildDefinitions({ definitions: [table()], config: lean });
  project.run([...files].find(([path]) => path.includes('engine_check'))?.[1] ?? '');
  expect(project.call('RUN_CHECKS').warnings).toMatchObject([
    { message: expect.stringMatching(/was read whole.*incremental tables is not deployed/) },
  ]);
  expect(project.rows('SELECT RULE_NAME, STATUS, MESSAGE FROM DQ.DQ_STATUS ORDER BY 1')).toEqual([
    ['ID.notNull', 'PASSED', expect.any(String)],
    ['shape', 'ERROR', expect.stringContaining('Finish the deployment')],
    ['steady', 'ERROR', expect.stringContaining('Finish the deployment')],
  ]);
});

test('a rule whose code a deployment has just removed passes no gate, and pages only if the deployment stalls', () => {
  const rules = (c) => ({
    steady: check.changesAtMost(check.rowCount(), '10%'),
    shape: check.noSchemaDrift(),
    each: check.sum(c.ID, { min: 0, groupBy: c.ID }),
  });
  using project = deployProject({ definitions: [table({ rules })], config: lean, setup });
  project.call('RUN_CHECKS');
  const { files } = buildDefinitions({ definitions: [table()], config: lean });
  for (const [path, text] of files) if (/_engine_(check|upkeep)/.test(path)) project.as('SNOWSTEWARD').execute(text);
  expect(project.advance('61 minutes')).toEqual([]);
  expect(() => project.call('RUN_CHECKS', { raiseOn: 'error' })).toThrow('3 rules did not pass');
  expect(project.call('RUN_CHECKS', { gate: true }).problems).toHaveLength(3);
  expect(project.value("SELECT COUNT(*) FROM DQ.DQ_STATUS WHERE STATUS = 'SKIPPED'")).toBe(3);
  expect(project.advance('2 hours').flatMap(({ to }) => to)).toContain('ops@example.com');
  expect(project.call('RUN_CHECKS')).toMatchObject({ passed: 1, skipped: 0, errors: 3 });
});

test('a profile is refused while profiles are left out', () => {
  const definitions = [table({ profile: { schedule: '1 day' } })];
  expect(() => buildDefinitions({ definitions, config: lean })).toThrow('the config leaves profiles out');
});
