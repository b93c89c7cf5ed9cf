import type { From, Join, Source, SourceBody } from '../syntax/ast.js';
import { compilationError, unsupported } from '../syntax/errors.js';
import { BOOLEAN } from '../syntax/types.js';
import { unify } from './convert/coerce.js';
import { compare } from './convert/keys.js';
import type { Relation, StoredTable } from './environment.js';
import { translatePredicate, translateValue } from './expression.js';
import { resolveName } from './names.js';
import { aliased, columnAt } from './projection.js';
import { renamed, translateSubquery } from './query.js';
import { asQuery } from './relations.js';
import { findColumn, innerScope, invalidIdentifier, type Scope, type ScopeColumn } from './scope.js';
import { encodeIdentifier } from './storage.js';
import { translateTableFunction } from './table-functions.js';
import { constantOf, sqlList, typed } from './typed.js';

export interface Joined {
  readonly sql: string;
  readonly columns: readonly ScopeColumn[];
}

function namedRelation(name: readonly string[], scope: Scope): Relation {
  const cte = name.length === 1 ? scope.ctes.get(name[0] ?? '') : undefined;
  if (cte === 'recursive') throw unsupported('recursive common table expressions');
  if (cte) return { kind: 'query', sql: `SELECT * FROM ${cte.sql}`, columns: cte.columns };
  if (name.join('.') !== 'DUAL') return scope.env.relation(name);
  return { kind: 'rows', columns: [{ name: 'COLUMN1', type: BOOLEAN }], rows: [[null]] };
}

function relationOf(
  body: Exclude<SourceBody, { kind: 'joined' }>,
  scope: Scope,
  left: readonly ScopeColumn[],
): Relation {
  if (body.kind === 'table') return namedRelation(resolveName(body.name, scope.env), scope);
  const beside = innerScope({ ...scope, columns: left }, true);
  if (body.kind === 'function') return translateTableFunction(body.call, beside);
  return translateSubquery(body.query, body.lateral ? beside : scope);
}

function sampled(relation: Relation, sample: Source['sample'], scope: Scope): Relation {
  if (!sample) return relation;
  const size = Number(constantOf(translateValue(sample.size, scope), 'a sample size'));
  if (!(size >= 0 && size <= (sample.unit === 'ROWS' ? 1_000_000 : 100))) {
    throw compilationError('002087', '22023', `Invalid sample size ${size}`);
  }
  const method = sample.unit === 'ROWS' ? `reservoir(${size} ROWS)` : `bernoulli(${size} PERCENT)`;
  const query = asQuery(relation, scope.env.timeZone);
  const seed = sample.seed === undefined ? '' : ` REPEATABLE (${sample.seed})`;
  return { ...query, sql: `SELECT * FROM (${query.sql}) USING SAMPLE ${method}${seed}` };
}

export function bindTable(table: StoredTable, alias: string, qualifier: readonly string[]): Joined {
  const columns = table.columns.map(({ name, type }) => ({
    name,
    qualifier,
    value: typed(`${alias}.${encodeIdentifier(name)}`, type),
  }));
  return { sql: `${table.sql} AS ${alias}`, columns };
}

export function translateSource(source: Source, scope: Scope, left: readonly ScopeColumn[] = []): Joined {
  const { body } = source;
  if (body.kind === 'joined') {
    if (source.alias !== undefined || source.sample) throw unsupported('an alias or a sample of a join in parentheses');
    const inner = translateFrom(body.from, scope);
    return body.from.joins.length > 0 ? { ...inner, sql: `(${inner.sql})` } : inner;
  }
  const relation = sampled(relationOf(body, scope, left), source.sample, scope);
  const ownName = body.kind === 'table' ? resolveName(body.name, scope.env) : [];
  const qualifier = source.alias === undefined ? ownName : [source.alias];
  const alias = scope.newAlias();
  if (relation.kind === 'table' && source.columns.length === 0) return bindTable(relation, alias, qualifier);
  const query = asQuery(relation, scope.env.timeZone);
  const columns = renamed(query.columns, source.columns).map(({ name, type }, index) => ({
    name,
    qualifier,
    value: typed(`${alias}.${columnAt(index)}`, type),
  }));
  return { sql: `(${query.sql}) AS ${aliased(alias, columns)}`, columns };
}

function visibleNames({ columns }: Joined): string[] {
  return columns.filter((column) => !column.hidden).map((column) => column.name);
}

function joinUsing(left: Joined, right: Joined, { type, using = [] }: Join, zone: string): Joined {
  const names = using === 'natural' ? visibleNames(left).filter((name) => visibleNames(right).includes(name)) : using;
  const pairs = names.map((name) => {
    const [a, b] = [findColumn(left.columns, [name]), findColumn(right.columns, [name])];
    if (!a || !b) throw invalidIdentifier([name]);
    const both = unify([a.value, b.value], zone);
    const value =
      type === 'FULL' ? typed(`coalesce(${sqlList(both.values)})`, both.type) : (type === 'RIGHT' ? b : a).value;
    return { merged: { name, qualifier: [], value }, on: compare(a.value, '=', b.value, zone) };
  });
  const others = [...left.columns, ...right.columns].map((column) =>
    names.includes(column.name) ? { ...column, hidden: true } : column,
  );
  return {
    sql: `${left.sql} ${type} JOIN ${right.sql} ON ${pairs.map((pair) => pair.on).join(' AND ') || 'true'}`,
    columns: [...pairs.map((pair) => pair.merged), ...others],
  };
}

function translateJoin(left: Joined, join: Join, scope: Scope): Joined {
  const right = translateSource(join.source, scope, left.columns);
  const { alias } = join.source;
  if (alias !== undefined && left.columns.some(({ qualifier }) => qualifier.join('.') === alias)) {
    throw compilationError('002027', '42601', `duplicate alias '${alias}'`);
  }
  if (join.using) return joinUsing(left, right, join, scope.env.timeZone);
  const columns = [...left.columns, ...right.columns];
  const on = join.on ? translatePredicate(join.on, { ...scope, columns }) : 'true';
  return { sql: `${left.sql} ${join.type} JOIN ${right.sql}${join.type === 'CROSS' ? '' : ` ON ${on}`}`, columns };
}

export function translateFrom({ first, joins }: From, scope: Scope): Joined {
  return joins.reduce((left, join) => translateJoin(left, join, scope), translateSource(first, scope));
}
