// What the columns, tables and SQL among a check's arguments have become by the time that the check sees them.
import type * as z from 'zod';
import type { Sql } from '../../shared/sql/fragment.js';
import { readAs } from './args.js';
import type { Column, ColumnType } from './column.js';
import { describeSteps } from './path-steps.js';
import { refuse } from './refusal.js';

export interface ColumnOperand extends Column {
  readonly kind: 'column';
}

export interface TableOperand {
  readonly kind: 'table';
  /** Canonical. */
  readonly name: string;
}

/** An author's SQL, without comments, and with what was interpolated quoted. */
export interface Expression {
  readonly kind: 'expression';
  readonly sql: Sql;
  /** Those that were interpolated. */
  readonly columns: readonly Column[];
  /** Canonical names of those that were interpolated. */
  readonly tables: readonly string[];
  readonly hasSelect: boolean;
  /** It reads the clock, or something that we cannot see. */
  readonly volatile: boolean;
  /** Why a DMF cannot hold it, as a clause: `its SQL names KIND without interpolating it`. */
  readonly notNative?: string;
}

/** A check that is the argument of another. */
export interface RuleOperand {
  readonly kind: 'rule';
  readonly check: string;
  readonly args: Readonly<Record<string, unknown>>;
}

type Operand = ColumnOperand | TableOperand | Expression | RuleOperand;

export function asOperand<Kind extends Operand['kind']>(
  given: unknown,
  kind: Kind,
): Extract<Operand, { kind: Kind }> | undefined {
  const matches = typeof given === 'object' && given !== null && 'kind' in given && given.kind === kind;
  return matches ? (given as Extract<Operand, { kind: Kind }>) : undefined;
}

export const expression = readAs('bad-sql', 'Write it with the sql tag: sql`...`.', (given) =>
  asOperand(given, 'expression'),
);

export const tableOperand = readAs('bad-option', "Give a table's definition, or sql.table('NAME').", (given) =>
  asOperand(given, 'table'),
);

export function requireType(column: Column, types: readonly ColumnType[]): void {
  if (column.type === 'any' || types.includes(column.type)) return;
  const message = `The check is for ${types.join(' or ')} columns, and ${column.name}${describeSteps(column.path ?? [])} is ${column.type}.`;
  refuse('wrong-type', message, "Correct the column's type, or use another check.");
}

/** A column of one of the types, or of any. */
export function columnOf(types?: readonly ColumnType[]): z.ZodType<Column, unknown> {
  return readAs('unknown-column', "Give a column that is declared in the table's `columns`, such as c.ID.", (given) => {
    const column = asOperand(given, 'column');
    if (column !== undefined && types !== undefined) requireType(column, types);
    return column;
  });
}

/** The columns that an argument reads in the row at hand. Those in an author's SELECT may be another row's. */
export function columnsRead(given: unknown): readonly Column[] {
  const [column, own] = [asOperand(given, 'column'), asOperand(given, 'expression')];
  if (column !== undefined) return [column];
  return own?.hasSelect === false ? own.columns : [];
}

export function isQuery({ sql }: Expression): boolean {
  return /^(?:SELECT|WITH)\b/i.test(sql.text);
}
