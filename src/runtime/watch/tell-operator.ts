import type { Home, Settings } from '../../contract/stored.js';
import { readParts } from '../db/read-parts.js';
import { writeRows } from '../db/write-rows.js';
import { deliver } from '../messages/deliver.js';
import type { Matter } from '../messages/matter.js';
import { finishedAfter } from '../messages/reported.js';
import { stewardRoutes } from '../messages/routes.js';
import { recentMessagesPart, sendsPart, type Step, theseIncidents } from '../messages/send-log.js';
import { memoryInsert } from '../state/memory.js';
import { type Problem, problemMemory } from './problems.js';

const PROBLEM_TITLES: Readonly<Record<Problem['kind'], string>> = {
  SUSPENDED: 'Suspension',
  MISSING: 'Missing alert or task',
  FAILING: 'Failure to run',
  DETACHED: 'DMF attachment',
  NO_STEWARD: 'Lack of a steward',
  BAD_STEWARD: 'Faulty row',
  UNDELIVERED: 'Delivery',
  WATCHDOG: 'Watchdog',
};

/** The operator hears of problems as a steward does of incidents: once, and again when they clear. */
export function tellOperator(home: Home, settings: Settings, problems: readonly Problem[]): Step[] {
  const unreported = problems.filter(({ reported }) => reported !== true);
  if (unreported.length === 0) return [];
  const routes = settings.notify === 'none' ? [] : stewardRoutes(settings.operator);
  const matters = unreported.map((problem): Matter & { problem: Problem } => ({
    problem,
    id: problem.id,
    table: problem.object,
    rule: PROBLEM_TITLES[problem.kind],
    severity: problem.severity,
    openedAt: problem.openedAt,
    closed: problem.closedAt === undefined ? undefined : { how: 'RESOLVED', at: problem.closedAt },
    routes,
    facts: {
      kind: 'upkeep',
      finding: problem.detail,
      description: problem.fix,
      downstream: [],
      commands: [`SELECT * FROM ${home.schema}.DQ_HEALTH;`],
    },
  }));
  const ledger = readParts({
    sends: sendsPart(home, theseIncidents(unreported.map(({ id }) => id))),
    recent: recentMessagesPart(home),
  });
  const steps = deliver(home, { settings, matters, ledger });
  const finished = finishedAfter(matters, ledger, steps).map(({ problem }) => ({ ...problem, reported: true }));
  writeRows([memoryInsert(home, finished.map(problemMemory))]);
  return steps;
}
