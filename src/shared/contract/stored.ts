// What a deployment stores in the account. Later releases must keep reading all of it.
import type { Criteria } from './criteria.js';
import type { MeasureOptions } from './measure.js';
import type { Steward } from './steward.js';

/** The FORMAT of the rows that this release writes. Format 2 only adds to format 1, so every earlier row is one of it. */
export const STORAGE_FORMAT = 2;

/** The rule that the runtime adds by itself, for a table that has lost all its rows. */
export const HAS_ROWS_RULE = 'table.hasRows';

/** How the message of a result starts when its whole table is at fault. */
export const UNREADABLE = 'The table could not be read.';

/** The FINGERPRINT of another tool's results, which no rule of ours defines. */
export const EXTERNAL_FINGERPRINT = 'external';

/** Column names are exact and unquoted. `type` is as Snowflake spells it: NUMBER, TEXT, FLOAT, TIMESTAMP_NTZ and so on. */
export interface ColumnSpec {
  readonly name: string;
  readonly type?: string;
  readonly precision?: number;
  readonly scale?: number;
}

/** What is read from the table's column list. */
export type ColumnsMeasure =
  | { readonly of: 'count' }
  | { readonly of: 'drift' }
  | {
      readonly of: 'differences';
      readonly expected: readonly ColumnSpec[];
      readonly extraColumns: 'allow' | 'fail';
      readonly order: 'any' | 'same';
      readonly forbidden?: readonly string[];
      /** Upper-case letters, digits, `_` and `$`, with `%` for any characters. They match in any letter case. */
      readonly forbiddenLike?: readonly string[];
    };

/** One DMF on one argument list. Names are canonical (see `sql/names.ts`); column names are exact and unquoted. */
export interface Association {
  readonly dmf: string;
  readonly columns: readonly string[];
  /** The body of an ACCEPTED_VALUES lambda, without the arrow. */
  readonly lambda?: string;
  readonly second?: { readonly table: string; readonly columns: readonly string[] };
  readonly filter?: string;
}

/** A rule's native form. `expectation` is an expression over VALUE that holds only when the rule passes. */
export interface Native extends Association {
  readonly expectation: string;
  /** The DMF returns 0 for a pass and 1 otherwise, not the rule's value. */
  readonly verdict?: true;
}

export const USUAL_EXPECTATION = 'VALUE = 0';

/** DQ_RULE_SQL.SPEC. A rule is measured by `columns` if it has that, else by its SQL if it has any, else by `native`. */
export interface RuleSpec extends MeasureOptions {
  readonly criteria: Criteria;
  /** What the value counts, in the plural, for messages: 'failing rows', 'seconds old'. */
  readonly unit?: string;
  readonly columns?: ColumnsMeasure;
  /** Present on the dmf engine only. `nativeOf` fills in what is left out. */
  readonly native?: Pick<Native, 'dmf'> & Partial<Native>;
  /** Names in the table's `stewards`. Without it, the table's `defaultStewards`. */
  readonly stewards?: readonly string[];
  readonly suites?: readonly string[];
  readonly runbook?: string;
  /** Every declared column that the rule reads. */
  readonly uses?: readonly string[];
  /** The declared types that its verdict rests on, by canonical column name, which is qualified for another table's. */
  readonly types?: Readonly<Record<string, string>>;
  /** Other tables that the rule reads. */
  readonly reads?: readonly string[];
  /** The result can change while no known table does: the rule reads the clock, or SQL that we cannot see into. */
  readonly volatile?: true;
  /** What precedes the clock wherever the rule's SQL looks back from it: `DATEADD(SECOND, -3600,`. */
  readonly windows?: readonly string[];
  /** It is measured by the stretches of an incremental table. */
  readonly incremental?: true;
}

export interface Consumer {
  readonly name: string;
  readonly kind: string;
  readonly url?: string;
  /** Names in the table's `stewards`. */
  readonly owners: readonly string[];
}

export interface Incremental {
  /** The exact name of a column: a TIMESTAMP_LTZ or TIMESTAMP_TZ if `zoned`, else a DATE or TIMESTAMP_NTZ. */
  readonly by: string;
  readonly zoned?: true;
  readonly fullEverySeconds: number;
  /** The number of rows is taken to show whether old ones came or went. */
  readonly appendOnly?: true;
}

/** DQ_TABLES.SPEC. */
export interface TableSpec {
  /** Every steward that the table, its rules or its consumers name. */
  readonly stewards: readonly Steward[];
  readonly defaultStewards: readonly string[];
  /** The longest gap between two scheduled runs. Absent when nothing is scheduled. */
  readonly everySeconds?: number;
  /** A value for DATA_METRIC_SCHEDULE. Without it our associations are suspended. */
  readonly nativeSchedule?: string;
  /** The generated custom DMFs that the rules use now. */
  readonly customDmfs?: readonly string[];
  /** With `true`, gates and calls skip too. */
  readonly skipUnchanged?: true | 'scheduled';
  readonly incremental?: Incremental;
  readonly recordPasses?: true;
  /** Messages may show a metric that is a row's own value. */
  readonly showValues?: true;
  /** How many failing rows of each incident go to DQ_KEPT_ROWS, and for how long. */
  readonly keepRows?: { readonly rows: number; readonly seconds: number };
  readonly allowEmpty?: true;
  readonly criticalColumns?: readonly string[];
  readonly consumers?: readonly Consumer[];
  /** The tables from which our own cleansing or steps make this one. */
  readonly sources?: readonly string[];
  /** The tables from which its definition says that it is made. */
  readonly madeFrom?: readonly string[];
}

/** DQ_SETTINGS.SETTINGS. */
export interface Settings {
  readonly engine: 'auto' | 'dmf' | 'scan';
  readonly emailIntegration?: string;
  readonly operator: readonly Steward[];
  /** For tables that have only hand-written rows or other tools' results. */
  readonly stewards: readonly Steward[];
  readonly notify: 'all' | 'none';
  readonly timeZone: string;
  readonly keepPassesDays?: number;
  /** Credits a day. */
  readonly budget?: number;
  /** For tables that have no spec. */
  readonly showValues?: true;
  /** `DB.SCHEMA` of those in which a runner may have staged tables checked. */
  readonly stagingSchemas?: readonly string[];
  /** The suites that have a schedule of their own. */
  readonly suites?: readonly { readonly name: string; readonly schedule: string; readonly everySeconds: number }[];
}

/** The first argument of every procedure's `main`. Its names are SQL text. */
export interface Home {
  /** Exact: the role that owns our objects, and as which DMFs are attached. */
  readonly role: string;
  /** `DB.SCHEMA` of our objects. */
  readonly schema: string;
  /** What completes a short table name. */
  readonly defaultDatabase: string;
  readonly defaultSchema: string;
  /** What the names of our expectations start with: `DQ_<hash of the home schema>_`. */
  readonly prefix: string;
}
