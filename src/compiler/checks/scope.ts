// Which rows a rule looks at.
import * as z from 'zod';
import { literal, sql, type Sql } from '../../shared/sql/fragment.js';
import { canonicalName } from '../../shared/sql/names.js';
import { day, describeDuration, duration, exactName, oneOrMany, prose, readAs } from './args.js';
import type { Column } from './column.js';
import { allOf, notTrue, whereClause } from './conditions.js';
import { asOperand, expression, requireType, type Expression } from './operands.js';
import { describeSteps } from './path-steps.js';
import { hasItems, valueOf } from './path.js';
import { refuse } from './refusal.js';
import { DATED_TYPES, momentOf, timeAgo, wallTime } from './time.js';

/** One of a rule's `groupBy`. */
export interface Group {
  readonly value: Sql;
  /** As a SELECT lists it, and what it is called after that. */
  readonly selected: Sql;
  readonly name: Sql;
  readonly label: string;
}

export interface Scope {
  /** Canonical: the table whose columns the check may name. */
  readonly table: string;
  /** What to select from: that table, or a DMF's argument. */
  readonly from: Sql;
  readonly where?: Sql | undefined;
  /** The present, as a TIMESTAMP_LTZ. */
  readonly now: Sql;
  /** The config's. */
  readonly timeZone: string;
  /** The table's declared columns. */
  readonly columns: readonly Column[];
  readonly groups?: readonly Group[];
  /** The rule passes when its value is NULL. */
  readonly nullPasses?: boolean;
}

/** A column as a sentence or a rule's name shows it. */
export function labelOf({ name, path = [] }: Pick<Column, 'name' | 'path'>): string {
  return canonicalName([name]) + describeSteps(path);
}

function requireOwn(column: Column, { table }: Scope): void {
  if (column.table === table) return;
  const message = `${labelOf(column)} is a column of ${column.table}, not of ${table}.`;
  refuse('wrong-table', message, "Use this table's own column, or compare the tables with references or reconciles.");
}

export function requireOneValue(column: Column): void {
  if (!hasItems(column)) return;
  const fix =
    'Use [*] with a check of each value, such as notNull, between or references, or pick one item, as in [0].';
  refuse('bad-path', `${labelOf(column)} has many values in a row, and one is needed here.`, fix);
}

/** The column's value in a row. `table` qualifies it. */
export function nameOf(column: Column, scope: Scope, table?: Sql): Sql {
  requireOwn(column, scope);
  requireOneValue(column);
  return valueOf(column, { table });
}

/** The same, or with `[*]` the value of one item, for `failsAnywhere`. */
export function eachValueOf(column: Column, scope: Scope): Sql {
  requireOwn(column, scope);
  return valueOf(column);
}

export function sqlOf({ sql: text, columns, hasSelect }: Expression, scope: Scope): Sql {
  if (!hasSelect) for (const column of columns) requireOwn(column, scope);
  return text;
}

/** What follows FROM to select the rows in scope, or some of them. */
export function rowsIn({ from, where }: Scope, also?: Sql): Sql {
  return sql`${from}${whereClause(allOf(where, also))}`;
}

/** A column, or the exact name of one: a column's own checks have no `c` to take it from. */
export const columnOrName = readAs<Column | string>(
  'unknown-column',
  'Give a declared column, or its name.',
  (given) => (typeof given === 'string' ? exactName.safeParse(given).data : asOperand(given, 'column')),
);

export function declared(given: Column | string, { columns, table }: Pick<Scope, 'columns' | 'table'>): Column {
  if (typeof given !== 'string') return given;
  const message = `${table} declares no column ${labelOf({ name: given })}.`;
  return (
    columns.find(({ name }) => name === given) ??
    refuse('unknown-column', message, 'Add it to `columns`, or correct the name.')
  );
}

export const NARROWING = {
  where: expression.optional(),
  window: z.strictObject({ column: columnOrName, last: duration }).optional(),
  waive: oneOrMany(z.strictObject({ where: expression, reason: prose, until: day })).optional(),
};

export type Narrowing = z.output<z.ZodObject<typeof NARROWING>> & {
  /** The rows whose `window` column is NULL are in scope too. */
  readonly undated?: boolean;
};

function isAbout(arg: unknown, dated: Column): boolean {
  if (Array.isArray(arg)) return arg.some((each) => isAbout(each, dated));
  const { columns = [], sql: own } = asOperand(arg, 'expression') ?? {};
  const words = own?.text.toUpperCase().split(/[^\w$]+/) ?? [];
  const named = [asOperand(arg, 'column'), ...columns].some((column) => column && labelOf(column) === labelOf(dated));
  return named || (dated.path === undefined && words.includes(dated.name));
}

/** A NULL is in no window, so a rule about the window's own column would never see one. */
export function keepingUndated<Args extends Narrowing>(args: Args, scope: Scope): Args {
  if (args.window === undefined) return args;
  const dated = declared(args.window.column, scope);
  const checked = Object.entries(args).filter(([key]) => key !== 'where' && key !== 'groupBy');
  return { ...args, undated: checked.some(([, arg]) => isAbout(arg, dated)) };
}

/** The condition on the rows in scope. */
export function narrowed({ where, window, undated, waive = [] }: Narrowing, scope: Scope): Sql | undefined {
  const conditions = [where && sqlOf(where, scope)];
  if (window !== undefined) {
    const column = declared(window.column, scope);
    requireType(column, DATED_TYPES);
    const name = nameOf(column, scope);
    const recent = sql`${momentOf(column, name)} >= ${timeAgo(column, window.last, scope.now)}`;
    conditions.push(undated === true ? sql`(${recent} OR ${name} IS NULL)` : recent);
  }
  for (const waiver of waive) {
    const lasts = sql`${wallTime(scope.now, scope.timeZone)}::DATE <= ${literal(waiver.until)}::DATE`;
    conditions.push(notTrue(allOf(sqlOf(waiver.where, scope), lasts)));
  }
  return allOf(...conditions);
}

const MAX_QUOTED_LENGTH = 200;

/** SQL inside a sentence. */
export function quoted({ sql: { text } }: Expression): string {
  const line = text.replace(/\s+/g, ' ');
  return line.length > MAX_QUOTED_LENGTH
    ? `${line.slice(0, MAX_QUOTED_LENGTH).replace(/[\ud800-\udbff]$/, '')}...`
    : line;
}

/** Clauses to follow what a rule says. */
export function describeNarrowing({ where, window, undated, waive = [] }: Narrowing, scope: Scope): string[] {
  return [
    ...(where === undefined ? [] : [`where ${quoted(where)}`]),
    ...(window === undefined
      ? []
      : [`over the last ${describeDuration(window.last)} by ${labelOf(declared(window.column, scope))}`]),
    ...(undated === true ? ['and where that is NULL'] : []),
    ...waive.map((each) => `except until ${each.until} where ${quoted(each.where)} (${each.reason})`),
  ];
}
