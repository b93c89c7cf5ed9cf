import { execute } from '../db/execute.js';

export type ShownRow = Readonly<Record<string, unknown>>;

/** The rows of a SHOW command, by column name. */
export function shownRows(command: string): ShownRow[] {
  const { columns, rows } = execute(command);
  return rows.map((row) => {
    const record: Record<string, unknown> = {};
    columns.forEach((column, index) => (record[column] = row[index]));
    return record;
  });
}
