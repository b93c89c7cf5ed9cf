// One start of the user's own Snowflake CLI, which holds the credentials.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { identifier } from '../shared/sql/fragment.js';
import { ConnectionError, type Session } from './account.js';
import { ERROR_BOX, GREETING, readError, ResultReader } from './snow-output.js';

export interface SnowOptions {
  /** The name of a connection in the user's own configuration. */
  readonly connection: string;
  /** The session's current schema, in place of the connection's own. It need not exist. */
  readonly current?: { readonly database: string; readonly schema: string } | undefined;
  /** When it aborts, `snow` is interrupted, and cancels its query. */
  readonly signal: AbortSignal;
  /** Hears what `snow` says while it logs in, such as an address to open. */
  readonly onPrompt: (line: string) => void;
}

/** Results come as they are ready, in UTF-8 on every platform, and an error is not wrapped in the middle of a name. */
const OUTPUT_SETTINGS = { PYTHONUNBUFFERED: '1', PYTHONUTF8: '1', COLUMNS: '4000', TERMINAL_WIDTH: '4000' };

/** A terminal sends Ctrl+C to `snow` as well, and a second one would cut its cancelling short. */
const GRACE_MILLISECONDS = 2000;

/** Errors of the network and the session, which no other statement would escape. */
const LOST = /^(25|39)\d{4}$/;

function notStarted(error: NodeJS.ErrnoException): ConnectionError {
  const cause = error.code === 'ENOENT' ? 'is not on the PATH' : `could not be started (${error.message})`;
  return new ConnectionError(
    `--connection needs the Snowflake CLI, and "snow" ${cause}. Install version 3.10 or later, ` +
      'and make a connection with "snow connection add".',
  );
}

async function runFile(file: string, reader: ResultReader, options: SnowOptions): Promise<string> {
  const { connection, current, signal, onPrompt } = options;
  const args = ['sql', `--connection=${connection}`, '--format=json', '--enable-templating=NONE', `--filename=${file}`];
  if (current)
    args.push(`--database=${identifier(current.database).text}`, `--schema=${identifier(current.schema).text}`);
  // Standard input stays the user's, for a passcode.
  const child = spawn('snow', args, {
    env: { ...process.env, ...OUTPUT_SETTINGS },
    stdio: ['inherit', 'pipe', 'pipe'],
  });
  const interrupt = (): void => void setTimeout(() => child.kill('SIGINT'), GRACE_MILLISECONDS).unref();
  signal.addEventListener('abort', interrupt);
  let stderr = '';
  createInterface(child.stderr).on('line', (line) => {
    stderr += `${stripVTControlCharacters(line)}\n`;
    if (!reader.connected && !signal.aborted && !ERROR_BOX.test(stderr)) onPrompt(line);
  });
  const closed = new Promise<Error | undefined>((resolve) => {
    child.on('error', resolve).on('close', () => resolve(undefined));
  });
  try {
    for await (const piece of child.stdout.setEncoding('utf8')) reader.add(piece as string);
    const error = await closed;
    if (error !== undefined) throw notStarted(error);
    return stderr;
  } finally {
    signal.removeEventListener('abort', interrupt);
    // It still runs only if reading a result threw.
    if (child.pid !== undefined) child.kill('SIGINT');
  }
}

export function snowSession(options: SnowOptions): Session {
  const { connection, signal } = options;
  return async (statements, onRows) => {
    signal.throwIfAborted();
    let answered = 0;
    const reader = new ResultReader((rows) => {
      answered++;
      onRows(rows);
    });
    // In a file, as a command line is short and other users can read it.
    const folder = mkdtempSync(join(tmpdir(), 'snowsteward-'));
    let stderr: string;
    try {
      const file = join(folder, 'queries.sql');
      writeFileSync(file, [GREETING, ...statements].map((line) => `${line};\n`).join(''));
      stderr = await runFile(file, reader, options);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
    signal.throwIfAborted();
    if (answered === statements.length) return undefined;
    const { text, code } = readError(stderr);
    if (reader.connected && code !== undefined && !LOST.test(String(code))) return { text, code };
    const what = reader.connected ? 'lost the connection' : 'could not log in with the connection';
    throw new ConnectionError(
      `snow ${what} "${connection}": ${text || 'It gave no reason.'}\n` +
        'Check it with "snow connection test", and that "snow --version" is 3.10 or later.',
    );
  };
}
