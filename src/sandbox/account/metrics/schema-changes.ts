import type { Value } from '../../api.js';
import { type SqlType, typeName } from '../../syntax/types.js';
import type { Column } from '../relation.js';
import type { Metric } from './metric.js';
import type { Association } from './state.js';

export type SchemaChange = Readonly<Record<string, Value>>;

const COUNTED: Readonly<Record<string, readonly string[]>> = {
  SCHEMA_CHANGE_COUNT: ['ADD', 'DROP', 'RENAME', 'TYPE_CHANGE'],
  SCHEMA_CHANGE_ADD_COUNT: ['ADD'],
  SCHEMA_CHANGE_DROP_COUNT: ['DROP'],
  SCHEMA_CHANGE_TYPE_COUNT: ['TYPE_CHANGE'],
};

export function isSchemaMetric(metric: Metric): boolean {
  return metric.kind === 'system' && metric.name.name in COUNTED;
}

/** The changes that the association's DMF counts since its baseline; none before it has one. */
export function schemaChanges({ metric, relation, baseline = relation.columns }: Association): SchemaChange[] {
  const now = relation.columns;
  const change = (type: string, column: Column, among: readonly Column[], detail?: SchemaChange): SchemaChange[] => {
    if (!COUNTED[metric.name.name]?.includes(type)) return [];
    const position = { column_id: column.id, column_ordinal: among.indexOf(column) + 1, column_name: column.name };
    return [{ change_type: type, ...position, data_type: typeJson(column.type), ...detail }];
  };
  const dropped = baseline.filter((old) => !now.some((column) => column.id === old.id));
  const others = now.flatMap((column) => {
    const old = baseline.find((each) => each.id === column.id);
    if (!old) return change('ADD', column, now);
    const names = { old_column_name: old.name, new_column_name: column.name };
    const types = { old_data_type: typeJson(old.type), new_data_type: typeJson(column.type) };
    return [
      ...(old.name === column.name ? [] : change('RENAME', column, now, names)),
      ...(typeName(old.type) === typeName(column.type) ? [] : change('TYPE_CHANGE', column, now, types)),
    ];
  });
  return [...dropped.flatMap((old) => change('DROP', old, baseline)), ...others];
}

function typeJson(type: SqlType): string {
  if (type.kind === 'number') return JSON.stringify({ type: 'FIXED', precision: type.precision, scale: type.scale });
  if (type.kind === 'text') return JSON.stringify({ type: 'TEXT', length: type.length });
  return JSON.stringify({ type: type.kind === 'float' ? 'REAL' : type.kind.toUpperCase() });
}
