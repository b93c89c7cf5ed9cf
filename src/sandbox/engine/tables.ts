import type { TextRows } from './bridge.js';
import type { Database } from './database.js';
import { canHold, decoding, encoding, HeldRows, MAX_HELD_ROWS, type EngineColumn } from './held-rows.js';
import type { Plans } from './plans.js';
import { branchesOf, shapeOf, tablesIn } from './shape.js';

interface Table {
  readonly columns: readonly EngineColumn[];
  /** Unset if the rows are only in the database. */
  held: HeldRows | undefined;
  /** The query of a view. */
  readonly view?: string;
  /** What the database has under the table's name. */
  stored: 'nothing' | 'old rows' | 'rows' | 'view';
}

/** A query, which reads the table as it was before the changes. */
export type Changes =
  /** The rows to add. */
  | { readonly inserted: string }
  /** Once for each row that changes: its rowid (NULL for a new row), whether it stays, and its new cells. */
  | { readonly changed: string };

export type Counts = Readonly<Record<'insert' | 'update' | 'delete', number>>;

const MAX_BRANCHES = 50;

const QUERY = /^\(*(?:SELECT|WITH|FROM)\b/;

/**
 * The tables of one sandbox. Small ones are held here and passed to queries as values, so that plans can be kept.
 * A statement that cannot run that way runs in the database, which is first given the rows that it lacks.
 */
export class Tables {
  private readonly tables = new Map<string, Table>();

  constructor(
    private readonly database: Database,
    private readonly plans: Plans,
  ) {}

  run(sql: string): TextRows {
    return (QUERY.test(sql) ? this.query(sql) : undefined) ?? this.runStored([sql])[0] ?? [];
  }

  runApart(statements: readonly string[]): TextRows[] {
    const shapes = statements.map((sql) => (QUERY.test(sql) ? shapeOf(sql, this.tables) : undefined));
    const planned = this.plans.run(shapes.filter((shape) => shape !== undefined));
    const isPlanned = (index: number): boolean => planned !== undefined && shapes[index] !== undefined;
    const others = statements.filter((_, index) => !isPlanned(index));
    this.store(others.flatMap(tablesIn));
    const stored = this.database.runApart(others);
    return statements.map((_, index) => (isPlanned(index) ? planned : stored)?.shift() ?? []);
  }

  /** Each branch of a UNION ALL has its own plan, and is not run again while its own tables are unchanged. */
  read(query: string, project: (query: string) => string): TextRows {
    const branches = branchesOf(query);
    const shapes = (branches.length > MAX_BRANCHES ? [query] : branches).map((sql) =>
      shapeOf(project(sql), this.tables),
    );
    const results = shapes.every((shape) => shape !== undefined) ? this.plans.run(shapes) : undefined;
    return (results ?? this.runStored([project(query)])).flat();
  }

  write(name: string, changes: Changes): Counts {
    const table = this.named(name);
    return this.writeHeld(table, changes) ?? this.writeStored(name, table, changes);
  }

  create(name: string, columns: readonly EngineColumn[], query?: string): number {
    const table: Table = { columns, held: canHold(columns) ? HeldRows.NONE : undefined, stored: 'nothing' };
    const held = table.held && query !== undefined ? HeldRows.of(this.rowsFor(table, query)) : table.held;
    if (held) {
      this.tables.set(name, { ...table, held });
      return held.rows.length;
    }
    const filling = query === undefined ? [] : [`INSERT INTO ${name} ${query}`];
    this.store(tablesIn(query ?? ''));
    const [, count] = this.database.runAll([definition(name, columns), ...filling]);
    this.tables.set(name, { columns, held: undefined, stored: 'rows' });
    return Number(count?.[0]?.[0] ?? 0);
  }

  createView(name: string, columns: readonly EngineColumn[], query: string): void {
    this.tables.set(name, { columns, held: undefined, view: query, stored: 'nothing' });
  }

  drop(name: string): void {
    const { stored } = this.named(name);
    if (stored !== 'nothing') this.database.run(`DROP ${stored === 'view' ? 'VIEW' : 'TABLE'} ${name}`);
    this.tables.delete(name);
  }

  replace(name: string, successor: string): void {
    const table = this.named(successor);
    this.drop(name);
    if (table.stored !== 'nothing') this.database.run(`ALTER TABLE ${successor} RENAME TO ${name}`);
    this.tables.set(name, table).delete(successor);
  }

  contents(name: string): string | undefined {
    return this.named(name).held?.json;
  }

  private query(sql: string): TextRows | undefined {
    const shape = shapeOf(sql, this.tables);
    return shape && this.plans.run([shape])?.[0];
  }

  private writeHeld(table: Table, changes: Changes): Counts | undefined {
    const { columns, held } = table;
    if (!held) return undefined;
    const edits =
      'inserted' in changes
        ? this.rowsFor(table, changes.inserted)?.map((row) => [null, 'true', row])
        : this.query(encoding(columns, changes.changed, ['id', 'stays']));
    // A longer list has been cut short.
    if (!edits || edits.length > MAX_HELD_ROWS) return undefined;
    const added = edits.filter(([id]) => id === null).map(([, , row]) => String(row));
    const old = edits.filter(([id]) => id !== null);
    const edited = new Map(old.map(([id, stays, row]) => [Number(id), stays === 'true' ? [String(row)] : []]));
    const after = HeldRows.of([...held.rows.flatMap((row, id) => edited.get(id) ?? row), ...added]);
    if (!after) return undefined;
    if (edits.length > 0) {
      table.held = after;
      if (table.stored === 'rows') table.stored = 'old rows';
    }
    const update = old.filter(([, stays]) => stays === 'true').length;
    return { insert: added.length, update, delete: old.length - update };
  }

  private writeStored(name: string, table: Table, changes: Changes): Counts {
    const { columns } = table;
    const results =
      'inserted' in changes
        ? this.runStored([`INSERT INTO ${name} ${changes.inserted}`])
        : this.runStored(editing(name, columns, changes.changed)).slice(1);
    if (table.held) table.held = HeldRows.of(this.database.run(encoding(columns, `FROM ${name}`)).map(String));
    const count = (step: number): number => Number(results[step]?.[0]?.[0] ?? 0);
    return { insert: count(0), update: count(1), delete: count(2) };
  }

  /** The rows of a query as this table would hold them, if they can be had without the database. */
  private rowsFor({ columns }: Table, query: string): readonly string[] | undefined {
    const whole = this.tables.get(query.replace(/^FROM /, ''));
    const isAlike = whole?.columns.map(({ type }) => type).join() === columns.map(({ type }) => type).join();
    return (isAlike ? whole?.held?.rows : undefined) ?? this.query(encoding(columns, query))?.map(String);
  }

  private runStored(statements: readonly string[]): TextRows[] {
    this.store(statements.flatMap(tablesIn));
    return this.database.runAll(statements);
  }

  /** Brings the database's copies of these tables up to date. */
  private store(names: readonly string[]): void {
    const stale = [...new Set(names)].flatMap((name) => {
      const table = this.tables.get(name);
      return table?.stored === 'nothing' || table?.stored === 'old rows' ? { name, table } : [];
    });
    this.database.runApart(stale.map(({ name, table }) => storing(name, table)));
    for (const { table } of stale) table.stored = table.view === undefined ? 'rows' : 'view';
  }

  private named(name: string): Table {
    const table = this.tables.get(name);
    if (!table) throw new Error(`The sandbox has lost its table ${name}.`);
    return table;
  }
}

/** Finds the changes, and then inserts, updates and deletes. */
function editing(name: string, columns: readonly EngineColumn[], changed: string): string[] {
  const cells = columns.map((_, index) => `c${index}`).join();
  const settings = columns.map((column, index) => `${column.name} = edits.c${index}`).join();
  return [
    `CREATE OR REPLACE TABLE edits AS FROM (${changed}) AS edits(id, stays, ${cells})`,
    `INSERT INTO ${name} SELECT ${cells} FROM edits WHERE id IS NULL`,
    `UPDATE ${name} SET ${settings} FROM edits WHERE ${name}.rowid = edits.id AND edits.stays`,
    `DELETE FROM ${name} USING edits WHERE ${name}.rowid = edits.id AND NOT edits.stays`,
    'DROP TABLE edits',
  ];
}

function storing(name: string, { columns, held, view }: Table): string {
  if (view !== undefined) return `CREATE OR REPLACE VIEW ${name} (${namesOf(columns)}) AS ${view}`;
  if (!held || held.rows.length === 0) return definition(name, columns);
  return `CREATE OR REPLACE TABLE ${name} AS ${decoding(columns, `'${held.json.replaceAll("'", "''")}'`)}`;
}

function definition(name: string, columns: readonly EngineColumn[]): string {
  return `CREATE OR REPLACE TABLE ${name} (${columns.map((column) => `${column.name} ${column.type}`).join(', ')})`;
}

function namesOf(columns: readonly EngineColumn[]): string {
  return columns.map((column) => column.name).join(', ');
}
