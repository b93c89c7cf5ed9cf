import { ROW_METRICS } from './row-metrics.js';
import {
  aggregate,
  countOf,
  type MetricInput,
  NUMERIC,
  overColumn,
  percentOf,
  SCHEDULED_TIME,
  STANDARD,
  type SystemMetric,
  TEMPORAL,
  TEXT,
  ZONED,
} from './system-metric.js';

const MANY = Number.POSITIVE_INFINITY;
const FREQUENCIES = '(SELECT COUNT(*) AS N FROM ARG WHERE # IS NOT NULL GROUP BY #)';
const shareOfValues = (test: string): string =>
  `SELECT COALESCE(100 * SUM(CASE WHEN ${test} THEN N ELSE 0 END) / SUM(N), 0) FROM ${FREQUENCIES}`;

const KEYS: readonly SystemMetric[] = [
  {
    name: 'DUPLICATE_COUNT',
    arity: [1, MANY],
    types: STANDARD,
    returns: 'NUMBER',
    callable: true,
    query: ({ columns }) =>
      `SELECT COUNT(*) FROM (SELECT 1 AS ONE FROM ARG GROUP BY ${columns.join(', ')} HAVING COUNT(*) > 1)`,
    scan: ({ columns }) => `QUALIFY COUNT(*) OVER (PARTITION BY ${columns.join(', ')}) > 1`,
  },
  overColumn('DUPLICATE_PERCENT', STANDARD, shareOfValues('N > 1'), 'FLOAT'),
  aggregate('UNIQUE_COUNT', STANDARD, 'COUNT(DISTINCT #)'),
  overColumn('UNIQUE_PERCENT', STANDARD, shareOfValues('N = 1'), 'FLOAT'),
];

function acceptedValues(name: string, measure: typeof countOf, returns: SystemMetric['returns']): SystemMetric {
  return {
    name,
    arity: [1, 1],
    types: STANDARD,
    returns,
    takes: 'lambda',
    callable: false,
    query: ({ lambda }) => `SELECT ${measure(`NOT (${lambda}\n)`)} FROM ARG`,
    scan: ({ lambda }) => `WHERE NOT (${lambda}\n)`,
  };
}

const STATISTICS: readonly SystemMetric[] = [
  ...['MIN', 'MAX', 'SUM', 'AVG', 'MEDIAN', 'STDDEV', 'VARIANCE', 'SKEW', 'KURTOSIS'].map((name) =>
    aggregate(name, NUMERIC, `${name}(#)`),
  ),
  aggregate('GEOMETRIC_MEAN', NUMERIC, 'EXP(AVG(LN(CASE WHEN # > 0 THEN #::FLOAT END)))', 'FLOAT'),
  aggregate('HARMONIC_MEAN', NUMERIC, '1 / NULLIF(AVG(1 / NULLIF(#::FLOAT, 0)), 0)', 'FLOAT'),
  ...[20, 25, 40, 50, 60, 80, 95, 99].map((percent) =>
    aggregate(`APPROX_QUANTILE_${percent}`, NUMERIC, `PERCENTILE_CONT(${percent / 100}) WITHIN GROUP (ORDER BY #)`),
  ),
  ...['MIN', 'MAX', 'AVG', 'STDDEV'].map((name) => aggregate(`STRING_LENGTH_${name}`, TEXT, `${name}(LENGTH(#))`)),
];

/** Aggregates over the rows where the predicted value P and the actual value A are both known. */
const MODEL_ERRORS = {
  MAPE: '100 * AVG(ABS(P - A) / ABS(NULLIF(A, 0)))',
  MAE: 'AVG(ABS(P - A))',
  RMSE: 'SQRT(AVG((P - A) * (P - A)))',
  MEAN_ERROR: 'AVG(P - A)',
  R_SQUARED: '1 - AVG((P - A) * (P - A)) / NULLIF(VAR_POP(A), 0)',
};

function modelError([name, value]: [string, string]): SystemMetric {
  const query = ({ columns: [predicted, actual] }: MetricInput): string =>
    `SELECT ${value} FROM (SELECT ${predicted}::FLOAT AS P, ${actual}::FLOAT AS A FROM ARG) WHERE P + A IS NOT NULL`;
  return { name, arity: [2, 2], types: NUMERIC, returns: 'FLOAT', callable: true, query };
}

function orphans({ columns }: MetricInput): string {
  const known = columns.map((column) => `ARG.${column} IS NOT NULL`).join(' AND ');
  const matches = columns.map((column) => `OTHER.${column} = ARG.${column}`).join(' AND ');
  return `SELECT COUNT(*) FROM ARG WHERE ${known} AND NOT EXISTS (SELECT 1 FROM OTHER WHERE ${matches})`;
}

const TWO_TABLES = { arity: [1, 1], returns: 'NUMBER', takes: 'table', callable: false } as const;
const WHOLE_TABLE = { arity: [0, 0], types: null, returns: 'NUMBER', callable: false, query: null } as const;

const TABLES: readonly SystemMetric[] = [
  { ...TWO_TABLES, name: 'REFERENTIAL_INTEGRITY_COUNT', arity: [1, MANY], types: STANDARD, query: orphans },
  {
    ...TWO_TABLES,
    name: 'SOURCE_TARGET_LAG',
    types: TEMPORAL,
    callable: true,
    query: ({ columns: [c] }) => `SELECT DATEDIFF('second', (SELECT MAX(${c}) FROM ARG), MAX(${c})) FROM OTHER`,
  },
  {
    ...TWO_TABLES,
    name: 'ROW_COUNT_DIFFERENCE',
    types: null,
    query: () => 'SELECT COUNT(*) - (SELECT COUNT(*) FROM OTHER) FROM ARG',
  },
  { ...aggregate('FRESHNESS', ZONED, `DATEDIFF('second', MAX(#)::TIMESTAMP_LTZ, ${SCHEDULED_TIME})`), arity: [0, 1] },
  { ...WHOLE_TABLE, name: 'ROW_COUNT', query: () => 'SELECT COUNT(*) FROM ARG' },
  ...['', '_ADD', '_DROP', '_TYPE'].map((part) => ({ ...WHOLE_TABLE, name: `SCHEMA_CHANGE${part}_COUNT` })),
];

const WINDOWS = ['LAST_PERIOD', 'LAST_TWO_PERIODS', 'LAST_FOUR_PERIODS', 'LAST_EIGHT_PERIODS'];
const changesOf = (metric: string): string[] => [`${metric}_CHANGE`, `${metric}_CHANGE_PERCENT`];
const COMPARED = [
  ...['AVG', 'MEDIAN', 'MIN', 'MAX', 'STDDEV', 'SUM', 'UNIQUE_COUNT'].flatMap(changesOf),
  ...['NULL', 'ZERO', 'NEGATIVE'].flatMap((stem) => [`${stem}_COUNT`, `${stem}_PERCENT`]).flatMap(changesOf),
  ...['NEW_VALUE_COUNT', 'MISSING_VALUE_COUNT', 'PSI', 'JS_DIVERGENCE', 'KS_TEST'],
];

/** They can be attached, so that what they do to EVALUATE can be seen, but the sandbox does not compute them. */
function periodComparisons(stems: readonly string[], columns: number): SystemMetric[] {
  const shape = { ...WHOLE_TABLE, arity: [columns, columns], returns: 'FLOAT', comparesPeriods: true } as const;
  return stems.flatMap((stem) => WINDOWS.map((window) => ({ ...shape, name: `${stem}_${window}` })));
}

export const SYSTEM_METRICS: ReadonlyMap<string, SystemMetric> = new Map(
  [
    ...ROW_METRICS,
    ...KEYS,
    acceptedValues('ACCEPTED_VALUES', countOf, 'NUMBER'),
    acceptedValues('ACCEPTED_VALUES_PERCENT', percentOf, 'FLOAT'),
    ...STATISTICS,
    ...Object.entries(MODEL_ERRORS).map(modelError),
    ...TABLES,
    ...periodComparisons(changesOf('ROW_COUNT'), 1),
    ...periodComparisons(COMPARED, 2),
  ].map((metric) => [metric.name, metric]),
);

const NOT_COMPUTED = new RegExp(
  '^(INVALID_(ISO8601_FORMAT|CUSIP|FIGI|ISIN|LEI|PERM_ID|SEDOL|(CA|DE|FR|UK)_POSTAL_CODE|USA_(PHONE|STATE_CODE|ZIP_CODE)' +
    '|CA_SIN|CH_OASI|DE_TAX_ID|ES_DNI|FR_INSEE_CODE|IT_FISCAL_CODE|NL_BSN|PL_PESEL|TR_ID_NO|UK_NINO)|(EXTREME_)?OUTLIER)' +
    '_(COUNT|PERCENT)$|^(ACCURACY|TABLE_SIZE_BYTES|SECONDS_SINCE_ROW_COUNT_CHANGE)$',
);

/** Whether Snowflake has a system DMF of this name that the sandbox lacks. */
export function isMissingSystemMetric(name: string): boolean {
  return NOT_COMPUTED.test(name);
}
