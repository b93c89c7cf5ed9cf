import { isSemiStructured, type SqlType, TEXT } from '../syntax/types.js';
import { cast } from './convert/cast.js';
import { commonTypeOf } from './convert/coerce.js';
import { jsonFromText } from './convert/variant.js';
import type { Relation, Rows, TranslatedQuery } from './environment.js';
import { NULL, valueText } from './literals.js';
import { aliased, positional, projection, selectList } from './projection.js';
import { encodeIdentifier, quote } from './storage.js';
import { sqlList, stored, type Typed, typed } from './typed.js';

/** Rows of equal length as a query, each column in the type that its cells meet in. */
export function valuesQuery(rows: readonly (readonly Typed[])[], zone: string): TranslatedQuery {
  const columns = (rows[0] ?? []).map((_, index) => ({
    name: `COLUMN${index + 1}`,
    type: commonTypeOf(rows.map((row) => row[index] ?? NULL)),
  }));
  const cells = rows.map((row) => sqlList(columns.map(({ type }, index) => cast(row[index] ?? NULL, type, zone))));
  const items = selectList(positional(columns).map(({ sql, type }) => stored(sql, type).sql));
  const sql = `SELECT ${items} FROM (VALUES (${cells.join('), (')})) AS ${aliased('q', columns)}`;
  return { kind: 'query', sql, columns };
}

/** A Value's text as its type. Most need only DuckDB's own cast, which is far shorter than Snowflake's. */
function fromCell(text: string, type: SqlType, zone: string): string {
  if (isSemiStructured(type)) return jsonFromText(text);
  return (
    type.kind === 'binary' || type.kind === 'timestamp_tz' ? cast(typed(text, TEXT), type, zone) : stored(text, type)
  ).sql;
}

/** The rows travel as one JSON literal, because DuckDB is slow to parse a long VALUES. */
function rowsQuery({ columns, rows }: Rows, zone: string): TranslatedQuery {
  const texts = rows.map((row) => columns.map(({ type }, index) => valueText({ type, value: row[index] ?? null })));
  const items = selectList(columns.map(({ type }, index) => fromCell(`cells[${index + 1}]`, type, zone)));
  const source = `SELECT unnest(from_json(${quote(JSON.stringify(texts))}, '[["VARCHAR"]]')) AS cells`;
  return { kind: 'query', sql: `SELECT ${items} FROM (${source})`, columns };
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
