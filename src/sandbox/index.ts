import { AccountState } from './account/account.js';
import { loadFile } from './account/files/load-file.js';
import { readAhead } from './account/files/parquet.js';
import { installObjects } from './account/objects.js';
import type { Connection, Login, Sandbox, SandboxOptions } from './api.js';
import { prepareEngine } from './engine/engine.js';
import { ENGINE_SETTINGS } from './translate/index.js';

export type * from './api.js';
export { Cancellation } from './account/context.js';
export { SnowflakeError } from './syntax/errors.js';
export { splitStatements } from './syntax/split.js';
export { typeName } from './syntax/types.js';

/** Starts to load DuckDB in the background, so that the first sandbox need not wait for it. */
export function prepareSandbox(): void {
  try {
    prepareEngine(ENGINE_SETTINGS);
  } catch {
    // The first sandbox meets the same fault, and reports it in its turn.
  }
}

/** Opens an empty stand-in for a Snowflake account. This is where DuckDB is first loaded. */
export function openSandbox(options: SandboxOptions): Sandbox {
  const account = new AccountState(options);
  const objects = installObjects(account);

  function newSession(login?: Login): Connection {
    const session = account.logIn(login);
    return { execute: (sql, binds) => session.execute(sql, binds) };
  }

  return {
    ...objects,
    ...newSession(),
    newSession,
    counters: account.counters,
    now: () => new Date(Math.floor(account.clock.micros / 1000)),
    loadFile: (table, file) => loadFile(account.newSession().context(), table, file),
    readAhead: (paths) => readAhead(account.engine, paths),
    intercept(hook) {
      account.interceptor = hook;
    },
    close: () => account.engine.close(),
  };
}
