import type { Home } from '../../contract/stored.js';
import { attempt, callWith } from '../db/execute.js';
import { readParts } from '../db/read-parts.js';
import { fullName } from '../db/scope.js';
import { deliver } from '../messages/deliver.js';
import { incidentMatters } from '../messages/incident-matters.js';
import { directoryOf, type Ledger, ledgerParts } from '../messages/ledger.js';
import { finishedAfter, markReported } from '../messages/reported.js';
import { type Directory, hasSteward } from '../messages/routes.js';
import { type Sending, sendingOf } from '../messages/summary.js';
import { unfinishedWorkPart } from '../state/memory.js';

interface FinishOptions {
  /** One table, whose run is one among many. */
  readonly table?: string;
  readonly tables?: readonly string[];
  /** The task graph whose finalizer this is. */
  readonly graph?: string;
}

export function main(home: Home, given: FinishOptions | null | undefined): Sending & { noSteward: boolean } {
  const options = given ?? {};
  const written = options.table === undefined ? options.tables : [options.table];
  const tables = written?.map((name) => fullName(home, name) ?? name);
  const { ledger, unsettled } = readSettled(home, tables, options.graph);
  const directory = directoryOf(home, ledger);
  const matters = incidentMatters(home, ledger, directory);
  const steps = deliver(home, { settings: directory.settings, matters, ledger, tables });
  markReported(home, finishedAfter(matters, ledger, steps));
  if (unsettled !== undefined)
    throw new Error(`The tables that a worker left unfinished are not recorded: ${unsettled}`);

  const unheard = matters.filter(
    ({ table, closed, routes }) =>
      closed === undefined && tables?.includes(table) === true && !routes.some(({ role }) => role === 'steward'),
  );
  const isUnowned = unheard.length > 0 || (tables ?? []).some((table) => !hasSteward(directory, table));
  return {
    ...sendingOf(steps, complaintsAbout(directory, tables)),
    noSteward: directory.settings.notify !== 'none' && isUnowned,
  };
}

/** What a worker left unfinished is recorded first, so that this run can tell of it. Failing that, the rest is still told. */
function readSettled(
  home: Home,
  tables: readonly string[] | undefined,
  graph: string | undefined,
): { ledger: Ledger; unsettled?: string } {
  const parts = ledgerParts(home, tables);
  if (graph === undefined) return { ledger: readParts(parts) };
  const ledger = readParts({ ...parts, work: unfinishedWorkPart(home, graph) });
  if (ledger.work.length === 0) return { ledger };
  const settled = attempt(() => callWith(`${home.schema}.DQ_PLAN_RUN`, { graph, workers: 0 }));
  return settled.ok ? { ledger: readParts(parts) } : { ledger, unsettled: settled.error };
}

function complaintsAbout({ listed }: Directory, tables: readonly string[] | undefined): string[] {
  const relevant = listed.bad.filter(({ table }) => table === undefined || tables?.includes(table) !== false);
  return relevant.map(({ complaint }) => complaint);
}
