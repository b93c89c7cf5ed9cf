import type { Engine } from '../engine/engine.js';
import { SnowflakeError } from '../syntax/errors.js';
import type { TranslatedQuery } from '../translate/index.js';
import type { Storage } from './storage.js';

/** A shorter query is planned sooner than its rows are stored. */
const MIN_CHARACTERS = 800;
const MAX_ROWS = 20_000;
const MAX_VIEWS = 200;

const VOLATILE = /\b(?:\w*uuid\w*|random)\(|\bSAMPLE\b/i;

/**
 * The rows of views whose tables have not changed. DuckDB takes far longer to plan a long view than to run it on a
 * few rows. The clock and the session's zone are constants in a translated query, so its text and its tables decide its rows.
 */
export class ViewCache {
  /** The table of each query's rows, or null if they are not kept. The least recently used comes first. */
  private readonly kept = new Map<string, string | null>();
  private lastId = 0;

  constructor(
    private readonly engine: Engine,
    private readonly storage: Storage,
  ) {}

  /** A query with the same rows. */
  reuse(query: TranslatedQuery): TranslatedQuery {
    const { sql, columns } = query;
    // A stored column of untyped NULLs would get a type.
    if (sql.length < MIN_CHARACTERS || VOLATILE.test(sql) || columns.some(({ type }) => type.kind === 'null'))
      return query;
    const versions = this.storage.versionsIn(sql);
    if (versions === undefined) return query;
    const key = `${versions} ${sql}`;
    const table = this.kept.has(key) ? (this.kept.get(key) ?? null) : this.store(sql);
    this.kept.delete(key);
    this.kept.set(key, table);
    this.forgetOldest();
    return table === null ? query : { ...query, sql: `SELECT * FROM ${table}` };
  }

  private store(sql: string): string | null {
    const table = `view_${++this.lastId}`;
    try {
      const [count] = this.engine.run(`CREATE TABLE ${table} AS FROM (${sql}) LIMIT ${MAX_ROWS}`).flat();
      if (Number(count) < MAX_ROWS) return table;
      this.engine.run(`DROP TABLE ${table}`);
    } catch (error) {
      // The statement may not need the row or the column that failed.
      if (!(error instanceof SnowflakeError)) throw error;
    }
    return null;
  }

  private forgetOldest(): void {
    for (const [key, table] of this.kept) {
      if (this.kept.size <= MAX_VIEWS) return;
      this.kept.delete(key);
      if (table !== null) this.engine.run(`DROP TABLE ${table}`);
    }
  }
}
