// The numbers that can be held to bounds, compared between tables, or followed over time.
import * as z from 'zod';
import type { Association } from '../../shared/contract/stored.js';
import { literal, sql, trusted, type Sql } from '../../shared/sql/fragment.js';
import { describeDuration, duration } from './args.js';
import type { Column } from './column.js';
import { countIf } from './conditions.js';
import { checkKind, systemDmf, type Aggregate, type ArgsOf, type CheckKind, type Entry, type Family } from './kind.js';
import { bounded, BOUNDS, describeCriteria, endsOf, type Ends } from './limits.js';
import { columnOf, columnsRead, expression, isQuery } from './operands.js';
import { unlessMistyped } from './path-metric.js';
import { refuse } from './refusal.js';
import { labelOf, nameOf, quoted, sqlOf, type Scope } from './scope.js';
import { DATED_TYPES, momentOf, timeAgo } from './time.js';

export interface Quantity {
  readonly measure: Aggregate;
  /** A phrase that starts with `the`. */
  readonly noun: string;
  readonly unit?: string;
  readonly system?: Association;
  /** The value is a SELECT of its own. */
  readonly standsAlone?: boolean;
  /** It adds values up, so with floats its last digits depend on their order. `size` is what the error grows with, if not the value. */
  readonly adds?: { readonly size?: Sql };
}

export interface MetricKind extends CheckKind {
  /** Its arguments without bounds. */
  readonly operands: z.ZodRawShape;
  quantity(args: never, scope: Scope): Quantity;
}

function metricKind<Shape extends z.ZodRawShape>(definition: {
  readonly kind: string;
  readonly family?: Family;
  readonly entry: Entry;
  readonly args: Shape;
  readonly defaultBounds?: Ends<number>;
  readonly quantity: (args: ArgsOf<Shape>, scope: Scope) => Quantity;
}): MetricKind {
  const { kind, family = 'metric', entry, defaultBounds } = definition;
  function quantity(args: ArgsOf<Shape>, scope: Scope): Quantity {
    const measured = definition.quantity(args, scope);
    const columns = Object.entries(args).flatMap(([key, arg]) => (key in definition.args ? columnsRead(arg) : []));
    return { ...measured, measure: unlessMistyped(measured.measure, columns, scope.nullPasses) };
  }
  const rule = checkKind<typeof BOUNDS>({
    kind,
    family,
    scoping: 'groups',
    entry,
    args: { ...definition.args, ...BOUNDS },
    read(args, scope) {
      const measured = quantity(args as ArgsOf<Shape>, scope);
      const criteria = bounded(endsOf(args).length === 0 ? { ...args, ...defaultBounds } : args, 'judge');
      return { ...measured, criteria, says: `T${measured.noun.slice(1)} is ${describeCriteria(criteria)}` };
    },
  });
  return { ...rule, operands: definition.args, quantity };
}

const numeric = columnOf(['number', 'float']);

/** A sum of floats depends on their order. */
function combinesOf(aggregate: string, { type }: Column): Aggregate['combines'] {
  if (aggregate === 'SUM') return type === 'number' ? aggregate : undefined;
  return aggregate === 'MIN' || aggregate === 'MAX' ? aggregate : undefined;
}

function statistic(kind: string, aggregate: string, noun: string, sizeBy?: string): MetricKind {
  return metricKind({
    kind,
    entry: { call: `check.${kind}(column, bounds)`, passes: `the ${noun}`, nulls: 'skipped', native: 'custom' },
    args: { column: numeric },
    quantity: ({ column }, scope) => ({
      measure: {
        kind: 'aggregate',
        value: sql`${trusted(aggregate)}(${nameOf(column, scope)})`,
        combines: combinesOf(aggregate, column),
      },
      noun: `the ${noun} of ${labelOf(column)}`,
      adds: sizeBy === undefined ? undefined : { size: sql`${trusted(sizeBy)}(ABS(${nameOf(column, scope)}::FLOAT))` },
    }),
  });
}

const rowCount = metricKind({
  kind: 'rowCount',
  entry: { call: 'check.rowCount(bounds)', passes: 'the number of rows', nulls: 'counted', native: 'ROW_COUNT' },
  args: {},
  quantity: (_, { where }) => ({
    measure: { kind: 'aggregate', value: sql`COUNT(*)`, counts: true, combines: 'SUM' },
    noun: 'the number of rows',
    unit: 'rows',
    // The runtime counts all rows with this association, so it cannot take a FILTER.
    system: where === undefined ? systemDmf('ROW_COUNT', []) : undefined,
  }),
});

const distinctCount = metricKind({
  kind: 'distinctCount',
  entry: {
    call: 'check.distinctCount(column, bounds)',
    passes: 'the number of different values',
    nulls: 'skipped',
    native: 'UNIQUE_COUNT',
  },
  args: { column: columnOf() },
  quantity: ({ column }, scope) => ({
    measure: { kind: 'aggregate', value: sql`COUNT(DISTINCT ${nameOf(column, scope)})`, counts: true },
    noun: `the number of different values of ${labelOf(column)}`,
    unit: 'different values',
    system: systemDmf('UNIQUE_COUNT', [column]),
  }),
});

const quantile = metricKind({
  kind: 'quantile',
  entry: {
    call: 'check.quantile(column, q, bounds)',
    passes: 'the exact quantile, interpolated; q is from 0 to 1',
    nulls: 'skipped',
    native: 'custom',
  },
  args: { column: numeric, quantile: z.number().min(0).max(1) },
  quantity: ({ column, quantile: share }, scope) => ({
    measure: {
      kind: 'aggregate',
      value: sql`PERCENTILE_CONT(${literal(share)}) WITHIN GROUP (ORDER BY ${nameOf(column, scope)})`,
    },
    noun: `the ${share} quantile of ${labelOf(column)}`,
  }),
});

const metric = metricKind({
  kind: 'metric',
  entry: {
    call: 'check.metric(sql, bounds)',
    passes: 'your aggregate, or your SELECT of one number',
    nulls: 'as the SQL says',
    native: 'custom; none for a SELECT',
  },
  args: { value: expression },
  quantity({ value }, scope) {
    const noun = `the value of ${quoted(value)}`;
    if (!isQuery(value)) return { measure: { kind: 'aggregate', value: sqlOf(value, scope) }, noun, adds: {} };
    if (scope.where !== undefined) {
      refuse(
        'bad-option',
        'where, window and waive cannot reach into a SELECT.',
        'Put the condition in the query, or give only its aggregate.',
      );
    }
    return { measure: { kind: 'aggregate', value: sql`(${value.sql})` }, noun, standsAlone: true, adds: {} };
  },
});

const recentRows = metricKind({
  kind: 'recentRows',
  family: 'time',
  entry: {
    call: 'check.recentRows(column, { within, ...bounds })',
    passes: 'the number of rows from `within` ago until now is inside the bounds, or else at least 1',
    nulls: 'skipped',
    native: 'custom',
  },
  args: { column: columnOf(DATED_TYPES), within: duration },
  defaultBounds: { min: 1 },
  quantity({ column, within }, scope) {
    const moment = momentOf(column, nameOf(column, scope));
    const recent = sql`${moment} BETWEEN ${timeAgo(column, within, scope.now)} AND ${timeAgo(column, 0, scope.now)}`;
    return {
      measure: { kind: 'aggregate', value: countIf(recent), counts: true },
      noun: `the number of rows with ${labelOf(column)} in the last ${describeDuration(within)}`,
      unit: 'recent rows',
    };
  },
});

export const METRICS: readonly MetricKind[] = [
  rowCount,
  statistic('min', 'MIN', 'least value'),
  statistic('max', 'MAX', 'greatest value'),
  statistic('mean', 'AVG', 'mean', 'AVG'),
  statistic('median', 'MEDIAN', 'median'),
  statistic('sum', 'SUM', 'sum', 'SUM'),
  statistic('stddev', 'STDDEV', 'sample standard deviation', 'MAX'),
  distinctCount,
  quantile,
  metric,
  recentRows,
];
