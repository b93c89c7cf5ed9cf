import type { SqlType } from '../syntax/types.js';
import { cast } from './convert/cast.js';
import { commonTypeOf } from './convert/coerce.js';
import type { Column, Relation, Rows, TranslatedQuery } from './environment.js';
import { NULL, valueLiteral } from './literals.js';
import { aliased, positional, projection, selectList } from './projection.js';
import { encodeIdentifier } from './storage.js';
import { stored, type Typed } from './typed.js';

function rowsSql(rows: readonly (readonly string[])[], columns: readonly Column[]): string {
  const items = selectList(
    positional(columns).map(({ sql, type }) => (rows.length > 0 ? stored(sql, type) : stored('NULL', type)).sql),
  );
  if (rows.length === 0) return `SELECT ${items} WHERE false`;
  return `SELECT ${items} FROM (VALUES ${rows.map((row) => `(${row.join(', ')})`).join(', ')}) AS ${aliased('q', columns)}`;
}

/** Rows of equal length as a query, each column in the type that its cells meet in. */
export function valuesQuery(rows: readonly (readonly Typed[])[], zone: string): TranslatedQuery {
  const columns = (rows[0] ?? []).map((_, index) => ({
    name: `COLUMN${index + 1}`,
    type: commonTypeOf(rows.map((row) => row[index] ?? NULL)),
  }));
  const cells = rows.map((row) => columns.map(({ type }, index) => cast(row[index] ?? NULL, type, zone).sql));
  return { kind: 'query', sql: rowsSql(cells, columns), columns };
}

function rowsQuery({ columns, rows }: Rows, zone: string): TranslatedQuery {
  const cells = rows.map((row) =>
    columns.map(({ type }, index) => valueLiteral({ type, value: row[index] ?? null }, zone).sql),
  );
  return { kind: 'query', sql: rowsSql(cells, columns), columns };
}

export function asQuery(relation: Relation, zone: string): TranslatedQuery {
  if (relation.kind === 'query') return relation;
  if (relation.kind === 'rows') return rowsQuery(relation, zone);
  const items = relation.columns.map((column) => encodeIdentifier(column.name));
  return { kind: 'query', sql: `SELECT ${selectList(items)} FROM ${relation.sql}`, columns: relation.columns };
}

/** The query with `convert` applied to each column; it is wrapped only if that changes one. */
export function mapColumns(query: TranslatedQuery, convert: (value: Typed, index: number) => Typed): TranslatedQuery {
  const before = positional(query.columns);
  const after = before.map(convert);
  const isUnchanged = after.every((value, index) => value.sql === before[index]?.sql);
  const columns = query.columns.map(({ name, type }, index) => ({ name, type: after[index]?.type ?? type }));
  return {
    kind: 'query',
    sql: isUnchanged
      ? query.sql
      : projection(
          after.map((value) => value.sql),
          query,
        ),
    columns,
  };
}

export function convertColumns(query: TranslatedQuery, types: readonly SqlType[], zone: string): TranslatedQuery {
  return mapColumns(query, (value, index) => cast(value, types[index] ?? value.type, zone));
}
