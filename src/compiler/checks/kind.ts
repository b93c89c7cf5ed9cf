import * as z from 'zod';
import type { Criteria } from '../../shared/contract/criteria.js';
import type { Groups, MeasureOptions } from '../../shared/contract/measure.js';
import type { Association, ColumnsMeasure } from '../../shared/contract/stored.js';
import type { Sql } from '../../shared/sql/fragment.js';
import type { Scope } from './scope.js';

export type Measure =
  /** A row fails when the condition is TRUE. */
  | { readonly kind: 'rows'; readonly failsWhen: Sql; readonly hasSelect?: boolean }
  /** The keys that repeat. One that is NULL in every part counts only with `nullsEqual`. */
  | { readonly kind: 'key'; readonly key: readonly Sql[]; readonly nullsEqual: boolean }
  | Aggregate
  /** The rows of a query that applies the scope by itself, or the different keys among them. */
  | { readonly kind: 'query'; readonly rows: Sql; readonly key?: readonly Sql[] }
  /** `value` applies the scope by itself. */
  | { readonly kind: 'scalar'; readonly value: Sql; readonly base?: Sql }
  /**
   * `totals` has a count as DQ_VALUE, and DQ_ROWS: once, or for each group. It applies the scope by itself, as does
   * `rows`, which lists what was counted. With `ownBase`, a share is of that DQ_ROWS, and not of the rows in scope.
   */
  | { readonly kind: 'tally'; readonly totals: Sql; readonly rows: Sql; readonly ownBase: boolean }
  | { readonly kind: 'columns'; readonly columns: ColumnsMeasure }
  | { readonly kind: 'dmf' };

export interface Aggregate {
  readonly kind: 'aggregate';
  readonly value: Sql;
  /** Aggregates by name, for a `value` that is a formula over those names. */
  readonly inputs?: Readonly<Record<string, Sql>>;
  /** The value is a whole number, and never NULL. */
  readonly counts?: boolean;
  readonly combines?: MeasureOptions['combines'];
  /** Narrows the rule's own scope. */
  readonly where?: Sql;
}

/** What a check makes of its arguments. */
export interface CheckMeaning {
  readonly measure: Measure;
  /** The same meaning, where `measure` works around a limit of Snowflake's. The fingerprint is made from this one. */
  readonly plainly?: Measure | undefined;
  /** The measure is taken for each of these, and `criteria` judges the number that fail. */
  readonly groups?: Groups | undefined;
  /** The measure is followed over time for each of its periods and groups. */
  readonly series?: MeasureOptions['series'];
  readonly criteria: Criteria;
  /** A clause: `STATUS is one of 'A', 'B'`. */
  readonly says: string;
  readonly unit?: string;
  /** A system DMF whose value is exactly the measure's. */
  readonly system?: Association;
  /** It follows the column's name in the rule's, in place of the kind. */
  readonly name?: string;
}

/** A row of the catalogue in docs/checks.md. */
export interface Entry {
  readonly call: string;
  readonly passes: string;
  readonly nulls: string;
  readonly native: string;
}

export type Family = 'column' | 'row' | 'key' | 'metric' | 'time' | 'structure' | 'tables' | 'history' | 'native';

/** Which of `where`, `window`, `waive` and `onEmpty` (rows) and `groupBy` (groups, with the others) a check takes. */
export type Scoping = 'groups' | 'rows' | 'none';

export interface CheckKind<Args = never> {
  readonly kind: string;
  readonly family: Family;
  readonly scoping: Scoping;
  readonly entry: Entry;
  readonly args: z.ZodObject;
  /** Throws a Refusal for arguments that do not go together. */
  read(args: Args, scope: Scope): CheckMeaning;
}

export type ArgsOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export function checkKind<Shape extends z.ZodRawShape>(
  kind: Omit<CheckKind<ArgsOf<Shape>>, 'args'> & { readonly args: Shape },
): CheckKind {
  return { ...kind, args: z.strictObject(kind.args) };
}

export function systemDmf(name: string, columns: readonly { readonly name: string }[]): Association {
  return { dmf: `SNOWFLAKE.CORE.${name}`, columns: columns.map((column) => column.name) };
}
