/** A quoted DuckDB name and a DuckDB type. */
export interface EngineColumn {
  readonly name: string;
  readonly type: string;
}

/** Beyond either, reading the rows anew for each query costs more than planning the query does. */
export const MAX_HELD_ROWS = 1000;
const MAX_HELD_CHARACTERS = 400_000;

/** The types whose values come back from text exactly. */
const EXACT_AS_TEXT =
  /^(?:VARCHAR|JSON|DOUBLE|BOOLEAN|BLOB|DATE|TIME|TIMESTAMP|TIMESTAMPTZ|DECIMAL\(.*\)|STRUCT\(\w+ TIMESTAMPTZ, \w+ INTEGER\))$/;

/** The rows of a small table, held outside DuckDB. Each is a JSON array of its cells as text. */
export class HeldRows {
  static readonly NONE = new HeldRows([]);
  private joined: string | undefined;

  private constructor(readonly rows: readonly string[]) {}

  /** Undefined if they are too many to hold. */
  static of(rows: readonly string[] | undefined): HeldRows | undefined {
    if (!rows) return undefined;
    const characters = rows.reduce((sum, row) => sum + row.length, 0);
    return rows.length <= MAX_HELD_ROWS && characters <= MAX_HELD_CHARACTERS ? new HeldRows(rows) : undefined;
  }

  get json(): string {
    return (this.joined ??= `[${this.rows.join()}]`);
  }
}

export function canHold(columns: readonly EngineColumn[]): boolean {
  return columns.length > 0 && columns.every(({ type }) => EXACT_AS_TEXT.test(type));
}

/**
 * A query of the rows that a table with these columns would get from `query`, up to one more than can be held.
 * `leading` names the columns that `query` has before those, which are given as they are.
 */
export function encoding(columns: readonly EngineColumn[], query: string, leading: readonly string[] = []): string {
  const cells = columns.map(({ type }, index) => {
    const value = `CAST(c${index} AS ${type})`;
    if (type === 'VARCHAR') return value;
    return `CAST(${type === 'TIMESTAMPTZ' ? `epoch_us(${value})` : value} AS VARCHAR)`;
  });
  const names = [...leading, ...columns.map((_, index) => `c${index}`)];
  const items = [...leading, `to_json([${cells.join()}])`];
  return `SELECT ${items.join()} FROM (${query}) AS held(${names.join()}) LIMIT ${MAX_HELD_ROWS + 1}`;
}

/** A query of the rows in `json`, which is SQL for the text of `HeldRows.json`. */
export function decoding(
  columns: readonly EngineColumn[],
  json: string,
  { wanted = (): boolean => true, rowid = false }: { wanted?: (name: string) => boolean; rowid?: boolean } = {},
): string {
  const items = columns.flatMap(({ name, type }, index) =>
    wanted(name) ? [`${fromText(`cells[${index + 1}]`, type)} AS ${name}`] : [],
  );
  const list = `from_json(${json}, '[["VARCHAR"]]')`;
  const source = rowid
    ? `SELECT unnest(held) AS cells, unnest(range(len(held))) AS rowid FROM (SELECT ${list} AS held)`
    : `SELECT unnest(${list}) AS cells`;
  return `SELECT ${[...items, ...(rowid ? ['rowid'] : [])].join() || 'NULL'} FROM (${source})`;
}

function fromText(text: string, type: string): string {
  if (type === 'VARCHAR') return text;
  return type === 'TIMESTAMPTZ' ? `make_timestamptz(CAST(${text} AS BIGINT))` : `CAST(${text} AS ${type})`;
}
