/** The column types that a system DMF takes, by the names of their families. */
export const STANDARD = ['DATE', 'FLOAT', 'NUMBER', 'TIMESTAMP_LTZ', 'TIMESTAMP_NTZ', 'TIMESTAMP_TZ', 'VARCHAR'];
export const NUMERIC = ['FLOAT', 'NUMBER'];
export const TEXT = ['VARCHAR'];
export const INSTANT = ['TIMESTAMP_LTZ', 'TIMESTAMP_TZ'];
export const ZONED = ['DATE', ...INSTANT];
export const TEMPORAL = [...ZONED, 'TIMESTAMP_NTZ'];

export const SCHEDULED_TIME = 'SNOWFLAKE.CORE.DATA_METRIC_SCHEDULED_TIME()';

/** What a system DMF is measured on: the table ARG with `columns`, and for some a table OTHER with the same ones. */
export interface MetricInput {
  readonly columns: readonly string[];
  /** The body of the association's lambda. */
  readonly lambda: string;
}

/** A function of SNOWFLAKE.CORE. */
export interface SystemMetric {
  readonly name: string;
  /** The least and the most columns in `ON ( )`. */
  readonly arity: readonly [number, number];
  /** Null takes every type. */
  readonly types: readonly string[] | null;
  readonly returns: 'NUMBER' | 'FLOAT';
  /** The metric as a Snowflake query; null for one that comes from the catalog or that the sandbox cannot compute. */
  readonly query: ((input: MetricInput) => string) | null;
  readonly takes?: 'lambda' | 'table';
  /** Whether `SELECT dmf(SELECT ...)` works. */
  readonly callable: boolean;
  /** The rows that SYSTEM$DATA_METRIC_SCAN returns, as a clause that follows FROM. */
  readonly scan?: (input: MetricInput) => string;
  /** Compares one period with earlier ones. SYSTEM$EVALUATE_DATA_QUALITY_EXPECTATIONS cannot measure these. */
  readonly comparesPeriods?: boolean;
}

/** A directly callable DMF of one column, from an aggregate over ARG in which `#` stands for the column. */
export function aggregate(
  name: string,
  types: readonly string[],
  value: string,
  returns: SystemMetric['returns'] = 'NUMBER',
): SystemMetric {
  return overColumn(name, types, `SELECT ${value} FROM ARG`, returns);
}

/** A directly callable DMF of one column, from a query in which `#` stands for the column. */
export function overColumn(
  name: string,
  types: readonly string[],
  query: string,
  returns: SystemMetric['returns'] = 'NUMBER',
): SystemMetric {
  return { name, arity: [1, 1], types, returns, callable: true, query: (input) => withColumn(query, input) };
}

export function withColumn(sql: string, { columns }: MetricInput): string {
  return sql.replaceAll('#', () => columns[0] ?? '');
}

export function countOf(condition: string): string {
  return `COUNT(CASE WHEN ${condition} THEN 1 END)`;
}

export function percentOf(condition: string): string {
  return `100 * ${countOf(condition)} / NULLIF(COUNT(*), 0)`;
}
