import type { Home } from '../../contract/stored.js';
import { quoteQualified } from '../../sql/names.js';
import { readRows } from '../db/read-parts.js';
import { writeRows } from '../db/write-rows.js';
import { shownDynamicTable } from '../pipelines/dynamic-tables.js';
import { problemInserts } from '../pipelines/problems.js';
import type { StepResult } from '../pipelines/step-results.js';
import { tablesPart } from '../state/tables.js';

/** The RULE_NAME of its incidents. */
const REFRESH = '(refresh)';

function refreshResult(table: string): StepResult {
  const shown = shownDynamicTable(table);
  const isStopped = shown?.scheduling_state === 'SUSPENDED' && shown.scheduler !== 'DISABLE';
  if (shown !== undefined && !isStopped) return { name: REFRESH, status: 'SUCCEEDED' };
  const message = isStopped
    ? 'The table is suspended, so its rows no longer change. Snowflake does that after five failed refreshes: see ' +
      `DYNAMIC_TABLE_REFRESH_HISTORY, then run ALTER DYNAMIC TABLE ${quoteQualified(table)} RESUME;`
    : 'The dynamic table is gone. Run R__dq_199_cleansed.sql again.';
  return { name: REFRESH, status: 'FAILED', trouble: { message, severity: 'error', causes: [message] } };
}

/** The rules of a table that has stopped refreshing go on passing, on old rows. The watchdog's finalizer sends. */
export function main(home: Home): string {
  const tables = readRows(tablesPart(home, { sql: 'SPEC:sources IS NOT NULL', binds: [] }));
  for (const { tableName } of tables) writeRows(problemInserts(home, tableName, [refreshResult(tableName)]));
  return `${tables.length} watched`;
}
