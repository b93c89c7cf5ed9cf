import { compilationError, unsupported } from '../../syntax/errors.js';
import type { MetricDefinition } from '../../syntax/objects/metric.js';
import { type SqlType, typeName } from '../../syntax/types.js';
import type { ResultColumn } from '../../api.js';
import type { Rights } from '../access/rights.js';
import type { SchemaObject } from '../access/securable.js';
import { bareTypeName, formatName, type FullName } from '../relation.js';
import type { SystemMetric } from './system-metric.js';
import { isMissingSystemMetric, SYSTEM_METRICS } from './system-metrics.js';

export interface CustomMetric extends SchemaObject {
  readonly kind: 'custom';
  readonly id: number;
  readonly signature: string;
  definition: MetricDefinition;
}

export type Metric =
  | CustomMetric
  | { readonly kind: 'system'; readonly id: number; readonly name: FullName; readonly system: SystemMetric };

/** The columns of each table that a DMF is given. */
export type Projections = readonly (readonly ResultColumn[])[];

export const CORE_METRICS: ReadonlyMap<string, Metric> = new Map(
  [...SYSTEM_METRICS].map(([name, system], index) => [
    name,
    { kind: 'system', id: index + 1, name: { database: 'SNOWFLAKE', schema: 'CORE', name }, system },
  ]),
);

/** Sizes play no part in matching, and no type is coerced to another. */
export function formatSignature(tables: readonly (readonly SqlType[])[]): string {
  return tables.map((types) => `TABLE(${types.map(bareTypeName).join(', ')})`).join(', ');
}

export function signatureOf(tables: Projections): string {
  return formatSignature(tables.map((columns) => columns.map((column) => column.type)));
}

export function declaredSignature({ tables }: MetricDefinition): string {
  return signatureOf(tables.map((table) => table.columns));
}

export function returnTypeOf(metric: Metric): string {
  if (metric.kind === 'custom') return typeName(metric.definition.returns);
  return metric.system.returns === 'NUMBER' ? 'NUMBER(38,0)' : 'FLOAT';
}

/** Every role may use the system DMFs. */
export function mayUse(rights: Rights, metric: Metric): boolean {
  return metric.kind === 'system' || rights.may(metric, 'USAGE');
}

/** The system DMF of that name, or every overload of the custom one that the role may use. */
export function metricsNamed(rights: Rights, name: FullName, custom: ReadonlySet<CustomMetric>): Metric[] {
  if (name.database !== 'SNOWFLAKE' || name.schema !== 'CORE') {
    return [...custom].filter((metric) => formatName(metric.name) === formatName(name) && mayUse(rights, metric));
  }
  if (isMissingSystemMetric(name.name)) throw unsupported(`the data metric function ${formatName(name)}`);
  const metric = CORE_METRICS.get(name.name);
  return metric ? [metric] : [];
}

/** The overload that takes these columns. */
export function chooseMetric(candidates: readonly Metric[], tables: Projections): Metric {
  const metric = candidates.find((each) => accepts(each, tables));
  if (metric) return metric;
  const types = tables.flat().map((column) => typeName(column.type));
  throw invalidArguments(candidates[0], types.join(', '));
}

export function invalidArguments(metric: Metric | undefined, types: string): Error {
  const name = `${metric?.name.name}${metric?.kind === 'system' ? '$V1' : ''}`;
  return compilationError('001044', '42P13', `Invalid argument types for function '${name}': (${types})`);
}

function accepts(metric: Metric, tables: Projections): boolean {
  if (metric.kind === 'custom') return declaredSignature(metric.definition) === signatureOf(tables);
  const { arity, types, takes } = metric.system;
  const [own = [], other] = tables;
  if (tables.length !== (takes === 'table' ? 2 : 1) || own.length < arity[0] || own.length > arity[1]) return false;
  if (other && other.length !== own.length) return false;
  return types === null || tables.flat().every((column) => types.includes(bareTypeName(column.type)));
}
