import type { Argument, Expr } from '../syntax/ast.js';
import type { SqlType } from '../syntax/types.js';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/**
 * A NUMBER that a double cannot hold is a decimal string, BINARY is hex, and semi-structured values are parsed.
 * Dates and times are ISO text: `2026-04-03`, `10:00:00`, `2026-04-03T10:00:00.000`, and with `-07:00` after it for
 * TIMESTAMP_LTZ and TIMESTAMP_TZ.
 */
export type Value = Json;

export interface TypedValue {
  readonly type: SqlType;
  readonly value: Value;
}

export interface Column {
  readonly name: string;
  readonly type: SqlType;
}

export interface TableColumn extends Column {
  readonly notNull?: boolean;
  readonly default?: Expr;
}

/** A DuckDB table or view, whose columns are named by `encodeIdentifier`. A NUMBER may be any exact DuckDB type. */
export interface StoredTable {
  readonly kind: 'table';
  readonly sql: string;
  readonly columns: readonly TableColumn[];
}

/** A DuckDB SELECT whose columns are, by position, the given ones. A NUMBER may be any exact DuckDB type. */
export interface TranslatedQuery {
  readonly kind: 'query';
  readonly sql: string;
  readonly columns: readonly Column[];
}

export interface Rows {
  readonly kind: 'rows';
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Value[])[];
}

export type Relation = StoredTable | TranslatedQuery | Rows;

/** The session's WEEK_START and WEEK_OF_YEAR_POLICY. */
export interface Weeks {
  readonly start: number;
  readonly policy: number;
}

export interface UserFunction {
  /** Its database, schema and name. */
  readonly name: readonly string[];
  readonly parameters: readonly (Column & { readonly default?: Expr })[];
  readonly returns: SqlType | { readonly kind: 'table'; readonly columns: readonly Column[] };
  readonly language: string;
  readonly strict: boolean;
  readonly body: string;
}

/** What the translator asks of an account. Names are as written, in one to three parts. No answer may be changed later. */
export interface Environment {
  readonly timeZone: string;
  /** Microseconds since 1970. */
  readonly now: number;
  /** `now` as SQL. A translation that reads only this can be used again at a later time. */
  readonly nowSql: string;
  readonly refusesSubqueriesUnderOr?: boolean;
  readonly weeks: Weeks;
  /** A table or view to read. Throws if there is none. */
  relation(name: readonly string[]): Relation;
  /** The table that a DML statement changes. Throws if there is none. */
  target(name: readonly string[]): StoredTable;
  /** Asked for every table function that is not built in. */
  tableFunction(name: readonly string[], args: readonly Argument[]): Relation | undefined;
  /** Asked for every scalar function that is not built in, once per statement. */
  scalarFunction(name: readonly string[], args: readonly Argument[]): TypedValue | undefined;
  /** The functions of this name that users have created. */
  userFunctions(name: readonly string[]): readonly UserFunction[];
  /** Runs a query whose rows decide a statement's columns, as those of a dynamic PIVOT do. */
  rowsOf(query: TranslatedQuery): readonly (readonly Value[])[];
  /** `?` and `:1` by number, `:v` by name. */
  bind(name: string): TypedValue | undefined;
  sessionVariable(name: string): TypedValue | undefined;
}

/** Gives a value to a bare name such as `total` or `rec.id`, outside the subqueries of a standalone expression. */
export type Variables = (name: readonly string[]) => TypedValue | undefined;
