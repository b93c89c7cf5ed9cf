// The watchdog's graph, and the one that starts it between its own runs.
import type { Config, Model } from '../model/model.js';
import { identifier, join, literal, qualified, sql, type Sql } from '../../shared/sql/fragment.js';
import type { Grant } from '../../shared/sql/grants.js';
import { quoteQualified } from '../../shared/sql/names.js';
import { fanOut } from './check-graphs.js';
import { engineCall, finishWatchCall, variant } from './engine-call.js';
import { computeOn, type GraphPlan } from './graph.js';
import { inHome } from './naming.js';
import { watchingPipelines } from './pipelines/watchdog.js';
import type { Plan } from './plan.js';
import { describeSchedule, scheduleClause, type Timed } from './schedule.js';
import { followUpSchedule, watchdogSchedule } from './watchdog-schedule.js';

const ROOT = 'DQ_WATCHDOG';
export const FOLLOW_UP_ROOT = 'DQ_WATCHDOG_FOLLOW_UP';

/** A row in this table asks for a run of the watchdog within the hour. */
const REQUESTS = 'DQ_FOLLOW_UPS';

/** A change to one of these tables may leave the watchdog something to do. Each has a stream. */
const STREAMED = [REQUESTS, 'DQ_INCIDENT_EVENTS', 'DMF_METADATA'];

function own(config: Config, exact: string): Sql {
  return qualified(inHome(config, exact));
}

function streamOn(table: string): string {
  return `${table}_STREAM`;
}

/** Only DML moves a stream's offset. So one statement empties them all, and asks for another run while something is waiting. */
function renewRequest(config: Config, named: (exact: string) => Sql): Sql {
  const changes = STREAMED.map((table) => sql`SELECT 1 FROM ${named(streamOn(table))}`);
  const pauses = own(config, 'DQ_PAUSES');
  // Nobody is chased about a paused table, and its hand-written rules are not measured.
  return sql`INSERT INTO ${named(REQUESTS)} (ASKED_AT)
  SELECT CURRENT_TIMESTAMP()
  FROM (SELECT COUNT(*) AS CHANGE_COUNT FROM (
    ${join(changes, '\n    UNION ALL ')})) seen
  CROSS JOIN (SELECT COUNT(*) AS WAITING FROM (
    SELECT 1 FROM (
      SELECT TABLE_NAME FROM ${own(config, 'DQ_INCIDENT_STATE')}
      WHERE RESOLVED_AT IS NULL AND UNREPORTED AND NOT (IS_PROBLEM OR STATE = 'ACKNOWLEDGED')
      UNION ALL SELECT TABLE_NAME FROM ${own(config, 'DQ_RULES')}
      WHERE TABLE_NAME NOT IN (SELECT TABLE_NAME FROM ${own(config, 'DQ_RULE_SQL')})) t
    LEFT JOIN ${pauses} p ON p.TABLE_NAME = t.TABLE_NAME
    LEFT JOIN ${pauses} e ON e.TABLE_NAME = '*'
    WHERE NOT COALESCE(p.PAUSED, e.PAUSED, FALSE)
    UNION ALL SELECT 1 FROM ${own(config, 'DQ_INCIDENT_STATE')} WHERE UNREPORTED AND RESOLVED_AT IS NOT NULL
    UNION ALL SELECT 1 FROM ${own(config, 'DQ_MESSAGES')} WHERE STATUS = 'OWED' AND MESSAGE_ID IS NOT NULL
    UNION ALL SELECT 1 FROM ${pauses} WHERE ENDS_AT < DATEADD('day', 1, CURRENT_TIMESTAMP()))) found
  WHERE found.WAITING > 0`;
}

/** A task whose WHEN is false uses no warehouse. Its tasks change things by short names, so a clone's reach only the clone. */
function followUpGraph(config: Config, schedule: Timed): GraphPlan {
  const compute = computeOn(config.warehouse);
  const hasChanges = STREAMED.map(
    (table) => sql`SYSTEM$STREAM_HAS_DATA(${literal(quoteQualified(inHome(config, streamOn(table))))})`,
  );
  return {
    about: [
      'Starts the watchdog in the hours between its own runs, while an incident, a message, a pause or a hand-written rule is waiting.',
      'In any other hour it wakes no warehouse.',
    ],
    prepare: [
      sql`CREATE TABLE IF NOT EXISTS ${own(config, REQUESTS)} (ASKED_AT TIMESTAMP_LTZ)
  COMMENT = 'A new row asks for a run of the watchdog within the hour. Internal.'`,
      ...STREAMED.map(
        (table) => sql`CREATE OR REPLACE STREAM ${own(config, streamOn(table))} ON TABLE ${own(config, table)}`,
      ),
      sql`BEGIN TRANSACTION`,
      renewRequest(config, (exact) => own(config, exact)),
      sql`COMMIT`,
    ],
    schedule: scheduleClause(schedule),
    root: {
      name: FOLLOW_UP_ROOT,
      purpose: 'Asks for another run in an hour, if something is still waiting.',
      compute,
      when: join(hasChanges, '\n    OR '),
      body: renewRequest(config, identifier),
    },
    steps: [
      {
        name: `${FOLLOW_UP_ROOT}_START`,
        purpose: 'Starts the watchdog.',
        compute,
        after: [FOLLOW_UP_ROOT],
        body: sql`EXECUTE TASK ${identifier(ROOT)}`,
      },
    ],
  };
}

export function watchdogGraphs(model: Model): GraphPlan[] {
  const { config } = model;
  const schedule = watchdogSchedule(model);
  const input = variant({ graph: inHome(config, ROOT) });
  const graph = fanOut(config, {
    root: ROOT,
    about: `The watchdog, ${schedule === undefined ? 'run by hand' : describeSchedule(schedule)}: a check that did not run must not look like one that passed.`,
    schedule,
    workers: 1,
    plan: {
      body: engineCall(config, 'DQ_UPKEEP', 'planWatch', input),
      purpose: 'Finds the tables that are overdue, or whose alert or graph failed.',
    },
    finish: {
      body: finishWatchCall(config, input),
      purpose: 'Sends what is still owed, and tells the operator what is broken.',
    },
  });
  const watchdog = watchingPipelines(graph, model);
  const between = followUpSchedule(model);
  if (between !== undefined) return [watchdog, followUpGraph(config, between)];
  const unused = STREAMED.map((table) => sql`DROP STREAM IF EXISTS ${own(config, streamOn(table))}`);
  return [{ ...watchdog, prepare: [...unused, sql`DROP TABLE IF EXISTS ${own(config, REQUESTS)}`] }];
}

/** The follow-up has streams, which a role that does not own the home schema must be allowed to make. */
export function watchdogGrants({ graphs, home }: Plan): Grant[] {
  const followsUp = graphs.some(({ root }) => root.name === FOLLOW_UP_ROOT);
  return followsUp ? [{ privilege: 'CREATE STREAM', on: 'SCHEMA', name: home }] : [];
}
