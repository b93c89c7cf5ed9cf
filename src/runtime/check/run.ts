import type { Home } from '../../shared/contract/stored.js';
import { readRows } from '../db/read-parts.js';
import { theseTables } from '../db/scope.js';
import { writeInTask } from '../db/write-rows.js';
import { flatMapped } from '../lists.js';
import type { CheckedTable } from '../native/wanted.js';
import type { LiveRule } from '../rules/rule.js';
import type { Inputs } from './measure/unchanged.js';
import { unfinishedWorkPart } from '../state/memory.js';
import { Checker } from './checker.js';
import { wronglyEmpty } from './has-rows.js';
import { batchesOf, jobsFor, type Job } from './jobs.js';
import { loadTables, type Loaded } from '../run/load.js';
import { retireOrphans } from '../run/retire.js';
import { summaryOf, type RunSummary } from './summary.js';
import type { WorkState } from '../state/kinds.js';

const CHECKPOINT_MILLIS = 60000;

/** A long run writes as it goes, so that one which is cut short keeps most of its work. The `gated` tables must have rows. */
export function runJobs(
  home: Home,
  loaded: Loaded,
  jobs: readonly Job[],
  inputs: Inputs,
  gated?: readonly CheckedTable[],
): RunSummary {
  retireOrphans(loaded);
  const checker = new Checker(home, loaded, inputs);
  let writtenAt = Date.now();
  for (const batch of batchesOf(loaded, jobs)) {
    if (Date.now() - writtenAt > CHECKPOINT_MILLIS) {
      checker.flush();
      writtenAt = Date.now();
    }
    checker.check(batch);
  }
  checker.flush();
  const summary = summaryOf(loaded.moment.id, checker.results, checker.warnings);
  return gated === undefined ? summary : { ...summary, empty: wronglyEmpty(gated, checker.tables, checker.results) };
}

/** A worker's share of what its graph planned. A batch is first stored as started, to show where a worker died. */
export function runShare(home: Home, graph: string, worker: number): RunSummary {
  const share = readRows(unfinishedWorkPart(home, graph)).filter(({ state }) => state.worker === worker);
  const suite = share[0]?.state.suite;
  const loaded = loadTables(home, theseTables(share.map(({ tableName }) => tableName)));
  const mark = (tableName: string, phase: WorkState['phase']): void =>
    loaded.recorder.remember({ kind: 'work', tableName, item: graph, state: { phase, worker, suite } });

  retireOrphans(loaded);
  const jobs = jobsFor(loaded, { suite, skipPaused: true });
  const due = new Set(jobs.map(({ watched }) => watched.tableName));
  for (const { tableName } of share) if (!due.has(tableName)) mark(tableName, 'done');
  const planned = new Map(share.map(({ tableName, state }) => [tableName, new Map(state.inputs)]));
  const inputs = new Map<LiveRule, string>();
  for (const rule of flatMapped(jobs, ({ rules }) => rules)) {
    const own = planned.get(rule.tableName)?.get(rule.ruleName);
    if (own !== undefined) inputs.set(rule, own);
  }
  const checker = new Checker(home, loaded, inputs);
  for (const batch of batchesOf(loaded, jobs)) {
    for (const { watched } of batch) mark(watched.tableName, batch.length === 1 ? 'alone' : 'started');
    checker.flush(writeInTask);
    checker.check(batch);
    for (const { watched } of batch) mark(watched.tableName, 'done');
  }
  checker.flush();
  return summaryOf(loaded.moment.id, checker.results, checker.warnings);
}
