import type { Engine } from '../engine/engine.js';
import type { EngineColumn } from '../engine/held-rows.js';
import { encodeIdentifier, storageType } from '../translate/index.js';
import { locked } from './failures.js';
import { memoize } from './memoize.js';
import { formatName, type Column, type Table } from './relation.js';
import { Transaction, type Draft } from './transaction.js';

/** `insert` adds rows and takes no lock; `change` locks; `overwrite` locks, and starts from no rows. */
export type WriteMode = 'insert' | 'change' | 'overwrite';

let lastTable = 0;

/** The same in every account of the process, so that one's translations serve the next. */
const storedName = memoize(() => `table_${++lastTable}`);

/**
 * The rows of tables. DuckDB's own transactions abort on any error and keep one snapshot, whereas Snowflake's survive
 * a failed statement and read what is committed. So a transaction writes to drafts, which COMMIT publishes.
 */
export class Storage {
  private readonly open = new Set<Transaction>();
  private readonly readInPlace = new Set<Table>();
  private readonly versions = new Map<string, number>();
  private readonly names = new WeakMap<Table, string>();
  /** How many tables have been made under each name. */
  private readonly generations = new Map<string, number>();
  private lastDraft = 0;

  constructor(
    private readonly engine: Engine,
    private readonly onChanged: (table: Table) => void,
  ) {}

  create(table: Table, contents?: { readonly sql: string; readonly inPlace?: boolean }): void {
    if (contents?.inPlace === true) {
      this.engine.createView(this.nameOf(table), engineColumns(table.columns), contents.sql);
      this.readInPlace.add(table);
    } else {
      this.engine.create(this.nameOf(table), engineColumns(table.columns), contents?.sql);
      this.touch(table);
    }
  }

  drop(table: Table): void {
    for (const { drafts } of this.open) {
      const draft = drafts.get(table);
      if (draft) this.engine.drop(draft.name);
      drafts.delete(table);
    }
    this.engine.drop(this.nameOf(table));
    this.readInPlace.delete(table);
  }

  /** Gives the table other columns, each filled by a DuckDB expression over the old ones. */
  reshape(table: Table, columns: readonly Column[], values: readonly string[]): void {
    if ([...this.open].some(({ drafts }) => drafts.has(table))) throw locked(formatName(table.name));
    this.rebuild(table, columns, `SELECT ${values.join(', ')} FROM ${this.nameOf(table)}`);
    this.touch(table);
  }

  /** Changes when a table that this DuckDB SQL reads does. Undefined if it reads a file in place, or a draft. */
  versionsIn(sql: string): string | undefined {
    const versions = (sql.match(/\b(?:table|draft)_\d+/g) ?? []).map((name) => this.versions.get(name));
    return versions.includes(undefined) ? undefined : versions.join();
  }

  /** What a transaction sees of the table, as a DuckDB FROM item. */
  source(table: Table, transaction?: Transaction): string {
    const draft = transaction?.drafts.get(table);
    if (!draft) return this.nameOf(table);
    return draft.kind === 'copy' ? draft.name : `(FROM ${this.nameOf(table)} UNION ALL FROM ${draft.name})`;
  }

  /** Lets `change` write to the DuckDB table that it is given, and say how many rows it changed. */
  write(
    table: Table,
    mode: WriteMode,
    transaction: Transaction | undefined,
    change: (target: string) => number,
  ): number {
    const holder = this.lockHolder(table);
    if (holder && holder !== transaction && mode !== 'insert') throw locked(formatName(table.name));
    if (this.readInPlace.has(table) && mode !== 'overwrite')
      this.rebuild(table, table.columns, `FROM ${this.nameOf(table)}`);
    if (!transaction && !holder && mode !== 'overwrite') {
      const count = change(this.nameOf(table));
      if (count > 0) {
        this.touch(table);
        this.onChanged(table);
      }
      return count;
    }
    const writer = transaction ?? new Transaction();
    try {
      const count =
        mode === 'overwrite' ? this.overwrite(table, writer, change) : this.edit(table, mode, writer, change);
      if (!transaction) this.commit(writer);
      return count;
    } finally {
      if (!transaction) this.rollBack(writer);
    }
  }

  commit(transaction: Transaction): void {
    const changed = [...transaction.drafts].filter(([, draft]) => draft.changed);
    for (const [table, draft] of changed) {
      this.publish(table, draft);
      transaction.drafts.delete(table);
      this.readInPlace.delete(table);
      this.touch(table);
    }
    this.rollBack(transaction);
    for (const [table] of changed) this.onChanged(table);
    for (const action of transaction.onCommit) action();
  }

  rollBack(transaction: Transaction): void {
    for (const draft of transaction.drafts.values()) this.engine.drop(draft.name);
    transaction.drafts.clear();
    this.open.delete(transaction);
  }

  private edit(table: Table, mode: WriteMode, transaction: Transaction, change: (target: string) => number): number {
    let draft = transaction.drafts.get(table);
    if (!draft || (mode === 'change' && draft.kind === 'added')) {
      draft = { kind: mode === 'change' ? 'copy' : 'added', name: this.draftName(), changed: draft?.changed ?? false };
      const rows = mode === 'change' ? `FROM ${this.source(table, transaction)}` : undefined;
      this.engine.create(draft.name, engineColumns(table.columns), rows);
      this.adopt(table, transaction, draft);
    }
    const count = change(draft.name);
    draft.changed ||= count > 0;
    return count;
  }

  private overwrite(table: Table, transaction: Transaction, change: (target: string) => number): number {
    const draft: Draft = { kind: 'copy', name: this.draftName(), changed: true };
    this.engine.create(draft.name, engineColumns(table.columns));
    try {
      const count = change(draft.name);
      this.adopt(table, transaction, draft);
      return count;
    } catch (error) {
      this.engine.drop(draft.name);
      throw error;
    }
  }

  private adopt(table: Table, transaction: Transaction, draft: Draft): void {
    const old = transaction.drafts.get(table);
    if (old) this.engine.drop(old.name);
    transaction.drafts.set(table, draft);
    this.open.add(transaction);
  }

  private publish(table: Table, draft: Draft): void {
    if (draft.kind === 'copy') return this.engine.replace(this.nameOf(table), draft.name);
    // Whoever holds the lock must see these rows too, and must not lose them when it commits its copy.
    const copy = this.lockHolder(table)?.drafts.get(table);
    for (const target of copy ? [this.nameOf(table), copy.name] : [this.nameOf(table)]) {
      this.engine.write(target, { inserted: `FROM ${draft.name}` });
    }
    this.engine.drop(draft.name);
  }

  private rebuild(table: Table, columns: readonly Column[], rows: string): void {
    const name = this.draftName();
    this.engine.create(name, engineColumns(columns), rows);
    this.engine.replace(this.nameOf(table), name);
    this.readInPlace.delete(table);
  }

  private lockHolder(table: Table): Transaction | undefined {
    return [...this.open].find(({ drafts }) => drafts.get(table)?.kind === 'copy');
  }

  private touch(table: Table): void {
    this.versions.set(this.nameOf(table), (this.versions.get(this.nameOf(table)) ?? 0) + 1);
  }

  private nameOf(table: Table): string {
    const known = this.names.get(table);
    if (known !== undefined) return known;
    const first = formatName(table.name);
    const generation = (this.generations.get(first) ?? 0) + 1;
    const name = storedName(`${generation} ${first}`);
    this.generations.set(first, generation);
    this.names.set(table, name);
    return name;
  }

  private draftName(): string {
    return `draft_${++this.lastDraft}`;
  }
}

function engineColumns(columns: readonly Column[]): EngineColumn[] {
  return columns.map(({ name, type }) => ({ name: encodeIdentifier(name), type: storageType(type) }));
}
