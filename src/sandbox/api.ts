import type { SqlType } from './syntax/types.js';
import type { Value } from './translate/environment.js';

export type { SqlType, Value };

export type Bind = string | number | null;

export interface ResultColumn {
  readonly name: string;
  readonly type: SqlType;
}

export interface Result {
  readonly columns: readonly ResultColumn[];
  readonly rows: Value[][];
  readonly rowsAffected?: number;
  readonly queryId: string;
}

export interface Message {
  readonly channel: 'email' | 'webhook';
  readonly integration: string;
  readonly to: readonly string[];
  readonly subject: string;
  readonly body: string;
  readonly contentType: string;
  readonly at: Date;
}

/** What Snowflake's documentation leaves open, the first three about SYSTEM$EVALUATE_DATA_QUALITY_EXPECTATIONS. All default to true. */
export interface Assumptions {
  /** On a table with no expectation it gives no rows. If false, it raises. */
  readonly noExpectationGivesNoRows: boolean;
  /** SKIP_SUSPENDED_DMF => FALSE measures suspended associations. If false, they are left out. */
  readonly suspendedAreMeasured: boolean;
  /** A NULL metric comes back as NULL. If false, as 0. */
  readonly nullMetricStaysNull: boolean;
  /** REF_ARGUMENTS is an ARRAY, as documented. If false, it is JSON text, as users report. */
  readonly refArgumentsIsArray: boolean;
  /** IN, ANY, ALL and a correlated EXISTS run under OR. If false, they are refused, as a page that may be stale says. */
  readonly subqueriesRunUnderOr: boolean;
}

/** How a session starts. Names are exact. It has no secondary roles. */
export interface Login {
  /** The default, SANDBOX_USER, has ACCOUNTADMIN. Any other name has PUBLIC and the roles that are granted to it. */
  readonly user?: string;
  /** The default is SYSADMIN, or ACCOUNTADMIN if grants are enforced. */
  readonly role?: string;
  /** If grants are enforced there is no default, and it counts only while it exists and the role may use it. */
  readonly warehouse?: string;
  /** It keeps its one role, as a session from an access token with ROLE_RESTRICTION does. */
  readonly restricted?: boolean;
}

export interface SandboxOptions {
  /** The exact names of the database and schema that exist at the start, and that sessions start in. */
  readonly database: string;
  readonly schema: string;
  readonly now?: Date;
  readonly assumptions?: Partial<Assumptions>;
  /** Refuses what a role may not do, and hides what it may not see. SYSADMIN owns the first database and schema. */
  readonly enforceGrants?: boolean;
  /** The defaults of every session. */
  readonly login?: Login;
}

export interface DataFile {
  readonly path: string;
  /** CSV is clean UTF-8 with a header row; an unquoted empty cell is NULL. */
  readonly format: 'parquet' | 'csv';
  /** Snowflake type text by exact column name (after `rename`). Other columns get an inferred type. */
  readonly columns?: Readonly<Record<string, string>>;
  /** Exact column name by the name in the file. Other columns keep the file's spelling. */
  readonly rename?: Readonly<Record<string, string>>;
  /** The role that owns what is created, SYSADMIN by default. A table that is replaced keeps its owner and grants. */
  readonly owner?: string;
}

/** Runs before every statement; `depth` is 0 unless a procedure, block, task or alert sent it. */
export type Interceptor = (statement: { readonly sql: string; readonly depth: number }) => void;

export interface Counters {
  /** Nested statements count too. */
  readonly statements: number;
  /** By DB.SCHEMA.TABLE. */
  readonly tableReads: ReadonlyMap<string, number>;
}

/** A connection, with its own transaction, variables and parameters. */
export interface Connection {
  /** Runs one statement. */
  execute(sql: string, binds?: readonly Bind[]): Result;
}

export interface Sandbox extends Connection {
  /** Moves the clock, running whatever falls due in time order. */
  advance(milliseconds: number): void;
  now(): Date;
  /** Creates or replaces the table with the exact name [database, schema, table], and its database and schema. */
  loadFile(table: readonly string[], file: DataFile): readonly ResultColumn[];
  /** Makes `loadFile` faster for these Parquet files, which must not change from now on. */
  readAhead(paths: readonly string[]): void;
  readonly outbox: Message[];
  readonly counters: Counters;
  /** The hook may throw (a fault), or run statements in another session (a race). Those do not reach it. */
  intercept(hook: Interceptor | null): void;
  /** A message for which the hook gives an error text is accepted but never arrives, and fails in NOTIFICATION_HISTORY. */
  failDeliveries(hook: ((message: Message) => string | undefined) | null): void;
  newSession(login?: Login): Connection;
  close(): void;
}
