import type { Criteria } from '../../shared/contract/criteria.js';
import type { StoredMeasure } from '../../shared/contract/measure.js';
import type { Association, ColumnsMeasure } from '../../shared/contract/stored.js';
import type { Sql } from '../../shared/sql/fragment.js';

/** A rule as the runtime measures it: by `columns`, else by `valueSql`, else (`check.dmf`) by its native form. */
export interface Lowered {
  /** What is stored. The SQL below is what the runtime makes of it. */
  readonly measure: StoredMeasure;
  readonly valueSql?: Sql;
  readonly baseSql?: Sql;
  readonly filterSql?: Sql;
  /** A whole SELECT, without LIMIT. */
  readonly failingRowsSql?: Sql;
  readonly columns?: ColumnsMeasure;
  readonly criteria: Criteria;
  /** Changes when what is measured, or how it is judged, changes. */
  readonly fingerprint: string;
  readonly unit?: string;
  /** One sentence, with its full stop. */
  readonly meaning: string;
  /** Exact names of the table's declared columns that the rule reads. */
  readonly uses: readonly string[];
  /** The declared types that its SQL is written for: see `declaredTypes`. */
  readonly types: Readonly<Record<string, string>>;
  /** Canonical names of the other tables that it reads. */
  readonly reads: readonly string[];
  readonly volatile: boolean;
  /** See `windowStarts`. */
  readonly windows: readonly string[];
  readonly windowSeconds?: number | undefined;
}

/** `expectation` is over VALUE, and holds only when the rule passes. */
export type NativeForm =
  /** A system DMF, or the existing one that `check.dmf` names. */
  | { readonly kind: 'existing'; readonly association: Association; readonly expectation: string }
  | {
      readonly kind: 'custom';
      /** Exact names, in the order of `signature`. */
      readonly columns: readonly string[];
      /** What goes between the function's parentheses: `T TABLE(PRICE NUMBER(12, 2))`. */
      readonly signature: Sql;
      /** Those of `signature`, to which the DMF converts its arguments. */
      readonly types: Readonly<Record<string, string>>;
      /** One SELECT, safe between `$$`. */
      readonly body: Sql;
      /** A `verdict` is 0 for a pass and 1 otherwise: no expectation can test a share, a fraction or a NULL. */
      readonly returns: 'value' | 'verdict';
      readonly expectation: string;
    };
