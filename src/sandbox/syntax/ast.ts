import type { SqlType } from './types.js';

/** A dotted name with its parts as Snowflake stores them, or `IDENTIFIER(value)`. */
export type ObjectName =
  { readonly kind: 'name'; readonly parts: readonly string[] } | { readonly kind: 'identifier'; readonly value: Expr };

export type Comparison = '=' | '<>' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = Comparison | '+' | '-' | '*' | '/' | '%';

export type Expr = Readonly<
  | { kind: 'null' }
  | { kind: 'boolean'; value: boolean }
  | { kind: 'number'; text: string }
  | { kind: 'string'; value: string }
  /** `isDayTime` is for `INTERVAL '3' DAY` and smaller units, which turn a date into a timestamp. */
  | { kind: 'interval'; text: string; isDayTime?: boolean }
  | { kind: 'column'; parts: readonly string[] }
  | { kind: 'position'; qualifier: readonly string[]; position: number }
  | { kind: 'identifier'; value: Expr }
  /** The nth `?` and `:n` are named by their number, and `:v` by its upper-case name. */
  | { kind: 'bind'; name: string }
  | { kind: 'session-variable'; name: string }
  | Star
  | { kind: 'default' }
  | { kind: 'negate' | 'not'; operand: Expr }
  | { kind: 'and' | 'or' | 'concat' | 'row'; operands: readonly Expr[] }
  | { kind: 'binary'; operator: BinaryOperator; left: Expr; right: Expr }
  | { kind: 'is-null'; operand: Expr }
  | { kind: 'in'; operand: Expr; items: readonly Expr[] }
  | { kind: 'quantified'; operator: Comparison; quantifier: 'ANY' | 'ALL'; operand: Expr; query: Query }
  | { kind: 'between'; operand: Expr; low: Expr; high: Expr }
  | { kind: 'case'; operand?: Expr; branches: readonly { when: Expr; then: Expr }[]; otherwise?: Expr }
  | { kind: 'cast'; operand: Expr; type: SqlType; lenient: boolean }
  | { kind: 'path'; operand: Expr; step: Expr }
  | { kind: 'subquery' | 'exists'; query: Query }
  | { kind: 'lambda'; parameters: readonly { name: string; type?: SqlType }[]; body: Expr }
  | Call
>;

export interface Star {
  readonly kind: 'star';
  readonly qualifier: readonly string[];
  readonly ilike?: string;
  readonly exclude: readonly string[];
  readonly replace: readonly { readonly name: string; readonly value: Expr }[];
  readonly rename: readonly { readonly name: string; readonly to: string }[];
}

/** A bare query as an argument, as in `NULL_COUNT(SELECT ...)`, is a `subquery`. */
export interface Argument {
  readonly name?: string;
  readonly value: Expr;
}

export interface Call {
  readonly kind: 'call';
  readonly name: ObjectName;
  readonly args: readonly Argument[];
  readonly distinct?: boolean;
  readonly withinGroup?: readonly Ordering[];
  readonly ignoreNulls?: boolean;
  readonly over?: Window;
}

export interface Ordering {
  readonly value: Expr;
  readonly descending: boolean;
  readonly nulls?: 'FIRST' | 'LAST';
}

export interface FrameBound {
  readonly side: 'PRECEDING' | 'FOLLOWING' | 'CURRENT ROW';
  /** Absent for UNBOUNDED. */
  readonly offset?: Expr;
}

export interface Window {
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly Ordering[];
  readonly frame?: { readonly unit: 'ROWS' | 'RANGE'; readonly start: FrameBound; readonly end: FrameBound };
}

export interface Query {
  readonly ctes: readonly Cte[];
  readonly body: QueryBody;
  readonly orderBy: readonly Ordering[];
  readonly limit?: Expr;
  readonly offset?: Expr;
}

export interface Cte {
  readonly name: string;
  readonly columns: readonly string[];
  readonly query: Query;
}

export type SetOperator = 'UNION' | 'UNION ALL' | 'INTERSECT' | 'EXCEPT';

export interface SetBranch {
  readonly operator: SetOperator;
  readonly byName?: boolean;
  readonly body: QueryBody;
}

export type QueryBody = Readonly<
  | Select
  | { kind: 'nested'; query: Query }
  | { kind: 'values'; rows: readonly (readonly Expr[])[] }
  | { kind: 'set'; first: QueryBody; rest: readonly SetBranch[] }
>;

export interface SelectItem {
  readonly value: Expr;
  readonly alias?: string;
  /** The source text, which names a column that has no alias. */
  readonly text: string;
}

/** ROLLUP and CUBE are spelt out as the sets that they stand for. */
export type Grouping = Readonly<
  { kind: 'all' } | { kind: 'keys'; keys: readonly Expr[] } | { kind: 'sets'; sets: readonly (readonly Expr[])[] }
>;

export interface Select {
  readonly kind: 'select';
  readonly distinct: boolean;
  readonly top?: Expr;
  readonly items: readonly SelectItem[];
  /** Scripting's `SELECT ... INTO :a, :b`. */
  readonly into: readonly string[];
  readonly from?: From;
  readonly where?: Expr;
  readonly hierarchy?: { readonly startWith?: Expr; readonly connectBy: Expr };
  readonly groupBy?: Grouping;
  readonly having?: Expr;
  readonly qualify?: Expr;
}

export interface From {
  readonly first: Source;
  readonly joins: readonly Join[];
}

export interface Join {
  readonly type: 'INNER' | 'LEFT' | 'RIGHT' | 'FULL' | 'CROSS';
  readonly source: Source;
  readonly on?: Expr;
  readonly using?: readonly string[] | 'natural';
  /** The MATCH_CONDITION of an ASOF JOIN, whose type is LEFT. */
  readonly match?: Expr;
}

export type SourceBody = Readonly<
  | { kind: 'table'; name: ObjectName }
  | { kind: 'query'; query: Query; lateral: boolean }
  | { kind: 'function'; call: Call }
  | { kind: 'joined'; from: From }
  | Pivot
  | Unpivot
>;

export interface Pivot {
  readonly kind: 'pivot';
  readonly source: Source;
  readonly aggregate: Call;
  readonly suffix?: string;
  readonly column: readonly string[];
  readonly values: Readonly<
    | { kind: 'listed'; items: readonly SelectItem[] }
    | { kind: 'any'; orderBy: readonly Ordering[] }
    | { kind: 'query'; query: Query }
  >;
  readonly fallback?: Expr;
}

export interface Unpivot {
  readonly kind: 'unpivot';
  readonly source: Source;
  readonly includeNulls: boolean;
  readonly valueColumn: string;
  readonly nameColumn: string;
  readonly columns: readonly { readonly name: string; readonly alias?: string }[];
}

export interface Source {
  readonly body: SourceBody;
  readonly alias?: string;
  readonly columns: readonly string[];
  readonly sample?: { readonly size: Expr; readonly unit: 'ROWS' | 'PERCENT'; readonly seed?: Expr };
}

export interface Assignment {
  readonly column: string;
  readonly value: Expr;
}

export type MergeClause = { readonly condition?: Expr } & Readonly<
  | { kind: 'update'; assignments: readonly Assignment[] }
  | { kind: 'delete' }
  | { kind: 'insert'; columns: readonly string[]; values: readonly Expr[] }
>;

export type Dml = { readonly table: ObjectName; readonly alias?: string } & Readonly<
  | { kind: 'insert'; overwrite: boolean; columns: readonly string[]; query: Query }
  | { kind: 'update'; assignments: readonly Assignment[]; from?: From; where?: Expr }
  | { kind: 'delete'; from?: From; where?: Expr }
  | { kind: 'merge'; source: Source; on: Expr; clauses: readonly MergeClause[] }
>;
