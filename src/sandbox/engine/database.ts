import { randomUUID } from 'node:crypto';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { ask, open, type PlanRun, type PlanText, type TextRows } from './bridge.js';

/** With fewer, DuckDB groups many distinct keys a third more slowly, even on two cores. */
const MIN_THREADS = 3;

let opened = 0;

/** One in-memory DuckDB database, which is opened when it is first needed. */
export class Database {
  private id: number | undefined;
  private isScaledUp = false;

  constructor(private readonly setup: string) {}

  /** Runs all of the statements or none, and gives the rows of each. */
  runAll(statements: readonly string[]): TextRows[] {
    return statements.length === 0 ? [] : ask({ action: 'run', id: this.open(), statements });
  }

  run(sql: string): TextRows {
    return this.runAll([sql])[0] ?? [];
  }

  /** Runs statements that do not depend on each other, on several cores. */
  runApart(statements: readonly string[]): TextRows[] {
    if (statements.length === 0) return [];
    // Large queries use every core already, and would need their memory all at once.
    return ask({ action: this.isScaledUp ? 'run' : 'runApart', id: this.open(), statements });
  }

  scaleUp(): void {
    if (!this.isScaledUp) this.run(`SET threads = ${Math.max(availableParallelism(), MIN_THREADS)}`);
    this.isScaledUp = true;
  }

  /** Plans each query under its number, in place of the plan that had it. Gives the error of each that fails. */
  prepare(plans: readonly PlanText[]): (string | undefined)[] {
    return plans.length === 0
      ? []
      : ask({ action: 'prepare', id: this.open(), plans }).map((rows) => rows[0]?.[0] ?? undefined);
  }

  execute(runs: readonly PlanRun[]): TextRows[] {
    return runs.length === 0 ? [] : ask({ action: 'execute', id: this.open(), runs });
  }

  close(): void {
    if (this.id !== undefined) ask({ action: 'close', id: this.id });
    this.id = undefined;
  }

  /** Starts to open it, without waiting. */
  open(): number {
    if (this.id !== undefined) return this.id;
    const id = ++opened;
    const settings = {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      // Handing a small query to other threads costs more than running it.
      threads: '1',
      // DuckDB would otherwise spill into the working directory.
      temp_directory: join(tmpdir(), `snowsteward-${randomUUID()}`),
    };
    open(id, settings, this.setup);
    return (this.id = id);
  }
}
