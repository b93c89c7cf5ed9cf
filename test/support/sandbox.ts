import { afterAll, onTestFinished } from 'vitest';
import { openSandbox, SnowflakeError, splitStatements } from '../../src/sandbox/index.js';
import type { Bind, Connection, Sandbox, SandboxOptions, Value } from '../../src/sandbox/index.js';

const DEFAULTS = { database: 'SHOP', schema: 'SALES', now: new Date('2026-05-01T10:00:00Z') };

/** A sandbox for all the tests of a file or `describe`. */
export function useSandbox(options: Partial<SandboxOptions> = {}): Sandbox {
  const sandbox = openSandbox({ ...DEFAULTS, ...options });
  afterAll(() => sandbox.close());
  return sandbox;
}

/** A sandbox for the running test alone, in which `script` has run. */
export function freshSandbox(script = '', options: Partial<SandboxOptions> = {}): Sandbox {
  const sandbox = openSandbox({ ...DEFAULTS, ...options });
  onTestFinished(() => sandbox.close());
  runScript(sandbox, script);
  return sandbox;
}

export function runScript(db: Connection, script: string): void {
  for (const { sql, line } of splitStatements(script)) {
    try {
      db.execute(sql);
    } catch (cause) {
      throw new Error(`Line ${line}: ${sql.slice(0, 200)}\n${String(cause)}`, { cause });
    }
  }
}

export function rows(db: Connection, sql: string, binds?: Bind[]): Value[][] {
  return db.execute(sql, binds).rows;
}

export function scalar(db: Connection, sql: string, binds?: Bind[]): Value | undefined {
  return rows(db, sql, binds)[0]?.[0];
}

/** Rows as objects, keyed by column name. */
export function records(db: Connection, sql: string, binds?: Bind[]): Record<string, Value>[] {
  const result = db.execute(sql, binds);
  return result.rows.map((row) =>
    Object.fromEntries(result.columns.map(({ name }, index) => [name, row[index] ?? null])),
  );
}

/** The error that the statement must fail with. */
export function failure(db: Connection, sql: string, binds?: Bind[]): SnowflakeError {
  try {
    db.execute(sql, binds);
  } catch (error) {
    if (error instanceof SnowflakeError) return error;
    throw error;
  }
  throw new Error(`Expected an error from: ${sql}`);
}
