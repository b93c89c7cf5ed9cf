import { execute } from './execute.js';

export type ShownRow = Readonly<Record<string, string | undefined>>;

/** The rows of a SHOW or DESCRIBE, as text by column name. */
export function shownRows(statement: string): ShownRow[] {
  const { columns, rows } = execute(statement);
  return rows.map((row) => {
    const record: Record<string, string | undefined> = {};
    columns.forEach((column, index) => {
      const cell = row[index] as string | number | boolean | Date | null;
      if (cell !== null) record[column] = String(cell);
    });
    return record;
  });
}
