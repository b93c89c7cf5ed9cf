import type { Value } from '../../api.js';
import type { ValueTest } from '../../syntax/objects/expectation.js';
import type { Context } from '../context.js';
import { refusal } from '../objects/arguments.js';
import { quoteName, quotePart } from '../relation.js';
import { compute } from './compute.js';
import { isSchemaMetric, schemaChanges } from './schema-changes.js';
import { type Association, columnsOfAssociation } from './state.js';

export const MAX_GROUPS = 1000;

export interface Measurement {
  readonly value: Value;
  /** By column name; null unless the association is grouped. */
  readonly group: Record<string, Value> | null;
}

/** The association's value now, or one for each group. */
export function measure(context: Context, association: Association): Measurement[] {
  const { relation, filter, grouping } = association;
  const table = quoteName(relation.name);
  if (!grouping) {
    const from = filter === undefined ? table : `${table} WHERE ${filter}`;
    return [{ value: valueOf(context, association, from), group: null }];
  }
  const keys = grouping.columns.map(quotePart).join(', ');
  const limit = grouping.limit ?? MAX_GROUPS;
  const { rows } = context.internal(`SELECT DISTINCT ${keys} FROM ${table} ORDER BY ${keys} LIMIT ${limit + 1}`);
  if (rows.length > limit) throw refusal(`The data metric function has more than ${limit} groups.`);
  return rows.map((row, index) => ({
    value: valueOf(context, association, `${table} QUALIFY DENSE_RANK() OVER (ORDER BY ${keys}) = ${index + 1}`),
    group: Object.fromEntries(grouping.columns.map((name, position) => [name, row[position] ?? null])),
  }));
}

function valueOf(context: Context, association: Association, from: string): Value {
  const { metric, relation, other, lambda } = association;
  if (isSchemaMetric(metric)) return schemaChanges(association).length;
  if (measuresLastChange(association) && relation.kind === 'table') {
    return Math.floor((context.account.clock.micros - relation.lastChanged) / 1e6);
  }
  const own = { columns: columnsOfAssociation(association), from };
  const sources = other ? [own, { columns: other.columns, from: quoteName(other.name) }] : [own];
  return compute(context, metric, sources, lambda).value;
}

/** FRESHNESS with no column. */
export function measuresLastChange({ metric, columns }: Association): boolean {
  return metric.kind === 'system' && metric.name.name === 'FRESHNESS' && columns.length === 0;
}

/** Null when the expectation's expression is unknown. */
export function violates(test: ValueTest, value: Value): boolean | null {
  const holds = truthOf(test, value === null ? null : Number(value));
  return holds === null ? null : !holds;
}

function truthOf(test: ValueTest, value: number | null): boolean | null {
  if ('tests' in test) {
    const truths = test.tests.map((each) => truthOf(each, value));
    const decisive = test.kind === 'or';
    if (truths.includes(decisive)) return decisive;
    return truths.includes(null) ? null : !decisive;
  }
  if (test.kind === 'not') return violates(test.test, value);
  const left = test.left === 'VALUE' ? value : test.left;
  const right = test.right === 'VALUE' ? value : test.right;
  if (test.kind === 'EQUAL_NULL') return left === right;
  if (left === null || right === null) return null;
  // In Snowflake NaN is greater than every number.
  const isGreater = left > right || Number.isNaN(left);
  const order = left === right ? '=' : isGreater ? '>' : '<';
  return test.kind.includes(order);
}
