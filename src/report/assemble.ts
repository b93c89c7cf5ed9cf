import type * as z from 'zod';
import { keyOf } from './key.js';
import { emptyReport, EXPORT_FORMAT, headSchema, itemSchemas, type Report, type Section } from './schema.js';

export const EXPORT_QUERY = 'account/report.sql';
const EXPORT_AGAIN = `Run generated/${EXPORT_QUERY} again, and save all of its result as CSV or JSON.`;

export class ExportProblem extends Error {
  constructor(
    message: string,
    readonly line = 1,
    readonly fix = EXPORT_AGAIN,
  ) {
    super(message);
  }
}

/** A row of the export query. `item` is JSON text, or its value where a client has parsed it. */
export interface ExportRow {
  readonly section: string;
  readonly item: unknown;
  /** Counted from 1, among the query's rows. */
  readonly number: number;
  readonly line?: number;
}

/** Snowflake writes a NULL in an array as `undefined`, and has NaN and the infinities too. */
const NOT_JSON = /("[^"\\]*(?:\\.[^"\\]*)*"?)|-?\b(?:undefined|NaN|Infinity|inf)\b/gi;

function valueOf({ item, number, line }: ExportRow): unknown {
  if (typeof item !== 'string') return item;
  try {
    return JSON.parse(item.replace(NOT_JSON, (_, quoted?: string) => quoted ?? 'null'));
  } catch {
    throw new ExportProblem(`The ITEM of row ${number} is not whole JSON. A spreadsheet may have cut it short.`, line);
  }
}

function parseRow<T>(schema: z.ZodType<T>, row: ExportRow): T {
  const parsed = schema.safeParse(valueOf(row));
  if (parsed.success) return parsed.data;
  const [{ path, message } = { path: [], message: '' }] = parsed.error.issues;
  throw new ExportProblem(`Row ${row.number} has a bad ${path.join('.') || 'ITEM'}. ${message}.`, row.line);
}

function isSection(name: string): name is Section {
  return Object.hasOwn(itemSchemas, name);
}

/** Refuses an export that lacks any row, as the missing one might be the failure. */
export function assemble(rows: readonly ExportRow[]): Report {
  const [headRow, second] = rows.filter(({ section }) => section === 'export');
  if (headRow === undefined)
    throw new ExportProblem('The export is incomplete: it has no row whose SECTION is export.');
  if (second !== undefined) throw new ExportProblem('This file holds more than one export.', second.line);
  const { format, home, at, items } = parseRow(headSchema, headRow);
  if (format > EXPORT_FORMAT) {
    throw new ExportProblem('A later release made this export.', headRow.line, 'Upgrade Snowsteward.');
  }
  if (rows.length !== items + 1) {
    throw new ExportProblem(`The query gave ${items + 1} rows, but this file holds ${rows.length}.`, headRow.line);
  }
  const report = emptyReport(home, at);
  for (const row of rows.filter((each) => each !== headRow)) {
    if (!isSection(row.section)) throw new ExportProblem(`Row ${row.number} has an unknown SECTION.`, row.line);
    (report[row.section] as unknown[]).push(parseRow<unknown>(itemSchemas[row.section], row));
  }
  return report;
}

/** Makes the results of `try` the report's rules. They include those that it skipped, which no account has heard of. */
export function withResults(report: Report, results: readonly unknown[]): Report {
  const known = new Map(report.rules.map((rule) => [keyOf(rule), rule]));
  const rules = results.map((item, at) => {
    const result = parseRow(itemSchemas.rules, { section: 'rules', item, number: at + 1 });
    const { status, severity, value, rowsChecked, message } = result;
    return { ...(known.get(keyOf(result)) ?? result), status, severity, value, rowsChecked, message };
  });
  return { ...report, rules };
}
