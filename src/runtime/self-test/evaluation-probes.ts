import { attempt, execute, scalar } from '../db/execute.js';
import {
  associationCount,
  asOwnRole,
  evaluated,
  evaluation,
  expectSeen,
  giveSchedule,
  inLab,
  pause,
  usesDmfs,
  watchedTable,
} from './lab.js';
import { NULLS, ONE_AND_NULL, type Lab, type Probe } from './lab.js';

const LONGEST_EXPECTATION = 'DQ_0123ABCD_0123456789ABCDEF_SHARED';

function customDmf(lab: Lab, name: string, type: string, body: string): string {
  execute(`CREATE DATA METRIC FUNCTION ${inLab(lab, name)}(T TABLE(N ${type})) RETURNS NUMBER AS '${body}'`);
  return `${inLab(lab, name)} ON (N)`;
}

function orphans(lab: Lab, parent: string): string {
  return `SNOWFLAKE.CORE.REFERENTIAL_INTEGRITY_COUNT ON (N, TABLE(${watchedTable(lab, parent, 'SELECT 2 AS N', [])}(N)))`;
}

function clockMoves(lab: Lab): void {
  const body = 'SELECT DATEDIFF(SECOND, MAX(N), SNOWFLAKE.CORE.DATA_METRIC_SCHEDULED_TIME()) FROM T';
  const ages = ['SNOWFLAKE.CORE.FRESHNESS ON (N)', customDmf(lab, 'AGE', 'TIMESTAMP_LTZ', body)];
  const table = watchedTable(lab, 'AGEING', 'SELECT CURRENT_TIMESTAMP() AS N', ages);
  ages.forEach((age) => execute(`ALTER TABLE ${table} MODIFY DATA METRIC FUNCTION ${age} SUSPEND`));
  const before = evaluated(table);
  pause();
  const grew = evaluated(table).map((age, index) => Number(age) > Number(before[index]));
  expectSeen(grew, [true, true]);
}

/** What SYSTEM$EVALUATE_DATA_QUALITY_EXPECTATIONS ("EVALUATE") does where its documentation is silent. */
export const EVALUATION_PROBES: readonly Probe[] = [
  {
    assumption: 'EVALUATE gives no rows, and no error, for a table without expectations.',
    remedy: "A rebuilt table waits for the watchdog. Set engine: 'scan' on tables that are replaced, as dbt's are.",
    applies: usesDmfs,
    run: (lab) => expectSeen(evaluated(watchedTable(lab, 'BARE', ONE_AND_NULL, [])), []),
  },
  {
    assumption: 'EVALUATE measures a suspended DMF when asked to.',
    remedy: "Alerts fire on every run: right, but dearer. Set a rare nativeSchedule, or engine: 'scan'.",
    applies: usesDmfs,
    run(lab) {
      const table = watchedTable(lab, 'RESTING', ONE_AND_NULL, [NULLS]);
      execute(`ALTER TABLE ${table} MODIFY DATA METRIC FUNCTION ${NULLS} SUSPEND`);
      expectSeen(evaluated(table), [1]);
    },
  },
  {
    assumption: 'EVALUATE gives a NULL metric as NULL, not as 0.',
    remedy: "An empty table could pass. Set engine: 'scan' on tables with freshness or statistics rules.",
    applies: usesDmfs,
    run(lab) {
      const table = watchedTable(lab, 'HOLLOW', 'SELECT 1 AS N WHERE FALSE', ['SNOWFLAKE.CORE.MAX ON (N)']);
      expectSeen(evaluated(table), [null]);
    },
  },
  {
    assumption: 'In EVALUATE, FRESHNESS and DATA_METRIC_SCHEDULED_TIME mean now.',
    remedy: "Stale data could pass. Set engine: 'scan' on tables with rules about time.",
    applies: usesDmfs,
    run: clockMoves,
  },
  {
    assumption: 'EVALUATE applies FILTER, and measures ROW_COUNT, ACCEPTED_VALUES and referential integrity.',
    remedy: "Set engine: 'scan' on tables with where, rowCount, oneOf, bounds or references.",
    applies: usesDmfs,
    run(lab) {
      const accepted = 'SNOWFLAKE.CORE.ACCEPTED_VALUES ON (M, M -> M > 1)';
      const all = [`${NULLS} FILTER (M = 1)`, 'SNOWFLAKE.CORE.ROW_COUNT ON ()', accepted, orphans(lab, 'PARENT')];
      expectSeen(evaluated(watchedTable(lab, 'VARIED', ONE_AND_NULL, all)), [0, 2, 1, 1]);
    },
  },
  {
    assumption: 'Under a row access policy, EVALUATE sees the rows that the role sees.',
    remedy: "Set engine: 'scan' on the tables for which PREFLIGHT names a policy.",
    applies: usesDmfs,
    run(lab) {
      const table = inLab(lab, 'GUARDED');
      const rows = 'SNOWFLAKE.CORE.ROW_COUNT ON () EXPECTATION E1 (VALUE = 0)';
      giveSchedule(table);
      execute(`ALTER TABLE ${table} ADD DATA METRIC FUNCTION ${rows} ${asOwnRole()}`);
      expectSeen(evaluated(table), [scalar(`SELECT COUNT(*) FROM ${table}`)]);
    },
  },
  {
    assumption: 'After a column is dropped, EVALUATE still measures the other columns.',
    remedy: "Only the watchdog reports such a table. Set engine: 'scan' on tables that lose columns.",
    applies: usesDmfs,
    run(lab) {
      const table = watchedTable(lab, 'NARROWED', ONE_AND_NULL, [NULLS, 'SNOWFLAKE.CORE.NULL_COUNT ON (M)']);
      execute(`ALTER TABLE ${table} DROP COLUMN M`);
      expectSeen(evaluated(table)[0], 1);
    },
  },
  {
    assumption: "An expectation's name comes back as we wrote it.",
    remedy: "Alerts fire on every run: right, but dearer. Set engine: 'scan'.",
    applies: usesDmfs,
    run(lab) {
      const table = watchedTable(lab, 'NAMED', ONE_AND_NULL, []);
      execute(`ALTER TABLE ${table} ADD DATA METRIC FUNCTION ${NULLS} EXPECTATION ${LONGEST_EXPECTATION} (VALUE = 0)`);
      expectSeen(scalar(`SELECT EXPECTATION_NAME FROM ${evaluation(table)}`), LONGEST_EXPECTATION);
    },
  },
  {
    assumption: "A custom DMF declared with a column's scale does not round its values.",
    remedy: "Set engine: 'scan' on tables with bounds on decimal columns.",
    applies: usesDmfs,
    run(lab) {
      const positive = customDmf(lab, 'POSITIVE', 'NUMBER(12, 2)', 'SELECT COUNT(*) FROM T WHERE N > 0');
      expectSeen(evaluated(watchedTable(lab, 'SCALED', 'SELECT 0.4::NUMBER(12, 2) AS N', [positive])), [1]);
    },
  },
  {
    assumption: 'A DMF with a second table follows that table when it is replaced.',
    remedy: "Set engine: 'scan' on tables with references to a table that is replaced.",
    applies: usesDmfs,
    run(lab) {
      const table = watchedTable(lab, 'CHILD', 'SELECT 2 AS N', [orphans(lab, 'REPLACED')]);
      execute(`CREATE OR REPLACE TABLE ${inLab(lab, 'REPLACED')} AS SELECT 3 AS N`);
      expectSeen(evaluated(table), [1]);
    },
  },
  {
    assumption: 'Attaching one DMF twice leaves one association. (Tried in turn, not from two sessions at once.)',
    remedy: 'Do not deploy while alerts are running.',
    applies: usesDmfs,
    run(lab) {
      const table = watchedTable(lab, 'TWICE', ONE_AND_NULL, [NULLS]);
      attempt(() => execute(`ALTER TABLE ${table} ADD DATA METRIC FUNCTION ${NULLS}`));
      expectSeen(associationCount(lab, table), 1);
    },
  },
];
