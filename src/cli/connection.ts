// What the commands that connect share.
import { counted } from '../compiler/plan/wording.js';
import { Account, ConnectionError, type AccountOptions } from '../connection/account.js';
import type { LiveTable } from '../connection/catalog.js';
import { snowSession, type SnowOptions } from '../connection/snow.js';
import { UsageError, type ExitCode } from './command.js';
import { alignRows, indent, oneLine } from './grid.js';
import { printError } from './print.js';
import { clearProgress, printNote, showProgress } from './progress.js';

export const connectionOption = {
  describe: "Read the account, through this connection of Snowflake's CLI",
  type: 'string',
  requiresArg: true,
} as const;

const MAX_LISTED_TABLES = 20;

function say(text: string): void {
  clearProgress();
  printError(text);
}

/** Runs a command that reads an account, and ends it clearly if the account cannot be reached or the user stops it. */
export async function withAccount(
  connection: string,
  run: (account: Account) => Promise<ExitCode>,
  { current, ...options }: Pick<AccountOptions & SnowOptions, 'mayCallPreflight' | 'current'> = {},
): Promise<ExitCode> {
  if (connection === '') throw new UsageError('--connection takes a name. "snow connection list" shows yours.');
  const stop = new AbortController();
  const interrupt = (): void => {
    say('Stopping, and cancelling the query that is running.');
    stop.abort();
  };
  let doing = '';
  // A query may run for minutes, with no result to prompt the line.
  const ticker = setInterval(() => doing !== '' && !stop.signal.aborted && showProgress(doing), 500);
  const session = snowSession({ connection, current, signal: stop.signal, onPrompt: say });
  const account = new Account(
    (statements, onRows) =>
      session(statements, onRows).finally(() => {
        doing = '';
        clearProgress();
      }),
    {
      ...options,
      progress: (text) => (doing = oneLine(text)),
      onRestart: (failed) => printNote(`${oneLine(failed.doing)} failed, so snow starts again for the rest.`),
    },
  );
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    say(`Connecting with "${oneLine(connection)}".`);
    return await run(account);
  } catch (error) {
    if (!stop.signal.aborted) throw error instanceof ConnectionError ? new UsageError(error.message) : error;
    say('Stopped. Nothing was changed.');
    return 130;
  } finally {
    clearInterval(ticker);
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

function sizeOf(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  const amount = (bytes / 1000 ** power).toLocaleString('en-US', { maximumFractionDigits: 1 });
  return `${amount} ${['bytes', 'KB', 'MB', 'GB', 'TB'][power]}`;
}

/** The largest first. A view counts as such, since it may read anything. */
export function announceScan(tables: readonly LiveTable[]): void {
  const sorted = tables.toSorted((a, b) => (b.bytes ?? Number.MAX_VALUE) - (a.bytes ?? Number.MAX_VALUE));
  const lines = alignRows(
    sorted
      .slice(0, MAX_LISTED_TABLES)
      .map(({ name, rows, bytes }) => [
        oneLine(name),
        rows === undefined ? 'size unknown' : counted(rows, 'row'),
        bytes === undefined ? '' : sizeOf(bytes),
      ]),
    [false, true, true],
  );
  const rest = sorted.slice(MAX_LISTED_TABLES);
  const restSize = sizeOf(rest.reduce((sum, { bytes = 0 }) => sum + bytes, 0));
  say(`About to scan ${counted(tables.length, 'table')} on the connection's warehouse. Ctrl+C stops it.`);
  say(indent(rest.length === 0 ? lines : [...lines, `and ${rest.length} more, of ${restSize} together`], 2));
}
