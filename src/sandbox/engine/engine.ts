import { EngineError, type TextRows } from './bridge.js';
import { Database } from './database.js';
import type { EngineColumn } from './held-rows.js';
import { Plans } from './plans.js';
import { Tables, type Changes, type Counts } from './tables.js';

/** Runs DuckDB SQL on the tables of one sandbox, which are named `table_N`, `draft_N` or `view_N`. */
export interface Engine {
  /** Runs a statement that changes no table. */
  run(sql: string): TextRows;
  /** The same for several that do not depend on each other, on several cores. */
  runApart(statements: readonly string[]): TextRows[];
  /** The rows of `project(query)`, which must make one row of each row of the query. */
  read(query: string, project: (query: string) => string): TextRows;
  /** Makes all of the changes or none. */
  write(name: string, changes: Changes): Counts;
  /** Creates a table, with the rows of the query if there is one, and says how many those are. */
  create(name: string, columns: readonly EngineColumn[], query?: string): number;
  /** The query may read files, but no table. */
  createView(name: string, columns: readonly EngineColumn[], query: string): void;
  drop(name: string): void;
  /** Drops the table or view `name`, and gives its name to the table `successor`. */
  replace(name: string, successor: string): void;
  /** Text that is equal for tables with equal rows. Undefined for a large table. */
  contents(name: string): string | undefined;
  /** Lets later statements on large tables use every core. */
  scaleUp(): void;
  close(): void;
}

const spares = new Map<string, Database>();

/** Starts DuckDB in another thread, with the databases that the next engine will use. */
export function prepareEngine(setup: readonly string[]): void {
  const key = setup.join(';');
  const database = spares.get(key) ?? new Database(key);
  spares.set(key, database);
  Plans.of(key).open();
  database.open();
}

/** `setup` is what translated SQL assumes of a connection. */
export function openEngine(setup: readonly string[], toError: (message: string) => Error): Engine {
  const key = setup.join(';');
  const database = spares.get(key) ?? new Database(key);
  spares.delete(key);
  const tables = new Tables(database, Plans.of(key));
  let closed = false;

  function guarded<T>(action: () => T): T {
    if (closed) throw new Error('The sandbox is closed.');
    try {
      return action();
    } catch (error) {
      throw error instanceof EngineError ? toError(error.message) : error;
    }
  }

  return {
    run: (sql) => guarded(() => tables.run(sql)),
    runApart: (statements) => guarded(() => tables.runApart(statements)),
    read: (query, project) => guarded(() => tables.read(query, project)),
    write: (name, changes) => guarded(() => tables.write(name, changes)),
    create: (name, columns, query) => guarded(() => tables.create(name, columns, query)),
    createView: (name, columns, query) => guarded(() => tables.createView(name, columns, query)),
    drop: (name) => guarded(() => tables.drop(name)),
    replace: (name, successor) => guarded(() => tables.replace(name, successor)),
    contents: (name) => tables.contents(name),
    scaleUp: () => guarded(() => database.scaleUp()),
    close() {
      database.close();
      closed = true;
    },
  };
}
