import { execute } from '../db/execute.js';

/** The rows of a SHOW or DESCRIBE, as text by column name. */
export function shownRows(statement: string): Record<string, string | undefined>[] {
  const { columns, rows } = execute(statement);
  return rows.map((row) => {
    const record: Record<string, string | undefined> = {};
    columns.forEach((column, index) => {
      if (row[index] !== null) record[column] = String(row[index]);
    });
    return record;
  });
}
