import { randomUUID } from 'node:crypto';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { ask, EngineError, type TextRows } from './bridge.js';

/** One in-memory DuckDB database. */
export interface Engine {
  run(sql: string): TextRows;
  /** Runs all of the statements or none, and gives the rows of each. */
  runAll(statements: readonly string[]): TextRows[];
  /** Lets later statements use every core. */
  scaleUp(): void;
  close(): void;
}

let opened = 0;

export function openEngine(toError: (message: string) => Error): Engine {
  const id = ++opened;
  const settings = {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    // Handing a small query to other threads costs more than running it.
    threads: '1',
    // DuckDB would otherwise spill into the working directory.
    temp_directory: join(tmpdir(), `snowsteward-${randomUUID()}`),
  };
  ask({ action: 'open', id, settings });
  let closed = false;

  function runAll(statements: readonly string[]): TextRows[] {
    if (closed) throw new Error('The sandbox is closed.');
    try {
      return statements.length === 0 ? [] : ask({ action: 'run', id, statements });
    } catch (error) {
      throw error instanceof EngineError ? toError(error.message) : error;
    }
  }

  return {
    runAll,
    run: (sql) => runAll([sql])[0] ?? [],
    scaleUp: () => void runAll([`SET threads = ${availableParallelism()}`]),
    close() {
      if (!closed) ask({ action: 'close', id });
      closed = true;
    },
  };
}
