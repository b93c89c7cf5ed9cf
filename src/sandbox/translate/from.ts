import type { Expr, From, Join, Source, SourceBody } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { BOOLEAN } from '../syntax/types.js';
import { unify } from './convert/coerce.js';
import { compare } from './convert/keys.js';
import type { Relation, StoredTable } from './environment.js';
import { translatePredicate, translateValue } from './expression.js';
import { checkAsOf, checkLateral } from './join-rules.js';
import { numberLiteral } from './literals.js';
import { resolveName } from './names.js';
import { aliased, columnAt, selecting } from './projection.js';
import { renamed, translateSubquery } from './query.js';
import { asQuery } from './relations.js';
import { findColumn, innerScope, invalidIdentifier, type Joined, type Scope, type ScopeColumn } from './scope.js';
import { encodeIdentifier } from './storage.js';
import { expand, isExpansion, translateTableFunction } from './table-functions.js';
import { constantOf, sqlList, type Typed, typed } from './typed.js';
import { translatePivot, translateUnpivot } from './pivot.js';
import { ROW_NUMBER, withValues } from './stages.js';

function namedRelation(name: readonly string[], scope: Scope): Relation {
  const cte = name.length === 1 ? scope.ctes.get(name[0] ?? '') : undefined;
  if (cte) return { kind: 'query', ...cte };
  if (name.join('.') !== 'DUAL') return scope.env.relation(name);
  return { kind: 'rows', columns: [{ name: 'COLUMN1', type: BOOLEAN }], rows: [[null]] };
}

const FIRST_ROW = numberLiteral('1');

/** What a lateral source sees: the columns to its left, and the number of their row. */
interface Beside {
  readonly columns: readonly ScopeColumn[];
  readonly row?: Typed;
}

function relationOf(body: SourceBody, scope: Scope, left: Beside): Relation {
  if (body.kind === 'table') return namedRelation(resolveName(body.name, scope.env), scope);
  if (body.kind === 'pivot') return translatePivot(body, translateSource(body.source, scope), scope);
  if (body.kind === 'unpivot') return translateUnpivot(body, translateSource(body.source, scope), scope);
  if (body.kind === 'joined') {
    const { sql, columns } = translateFrom(body.from, scope);
    const visible = columns.filter((column) => !column.hidden);
    return selecting(visible, sql);
  }
  if (body.kind === 'function')
    return translateTableFunction(body.call, { ...scope, columns: left.columns }, left.row ?? FIRST_ROW);
  const beside = innerScope({ ...scope, columns: left.columns }, true);
  return translateSubquery(body.query, body.lateral ? beside : scope);
}

/** What qualifies the columns of a source that has no alias. */
function ownName({ body, alias }: Source, scope: Scope): readonly string[] {
  if (alias !== undefined) return [alias];
  if (body.kind === 'pivot' || body.kind === 'unpivot') return ownName(body.source, scope);
  return body.kind === 'table' ? resolveName(body.name, scope.env) : [];
}

function sampled(relation: Relation, sample: Source['sample'], scope: Scope): Relation {
  if (!sample) return relation;
  const numberOf = (expr: Expr, what: string, most: number, isWhole: boolean): number => {
    const value = Number(constantOf(translateValue(expr, scope), `a sample ${what}`));
    if (value >= 0 && value <= most && (!isWhole || Number.isInteger(value))) return value;
    throw compilationError('002087', '22023', `Invalid sample ${what} ${value}`);
  };
  if (sample.seed && relation.kind !== 'table') {
    throw compilationError('002087', '22023', 'A sample of a view or a subquery takes no SEED.');
  }
  const size = numberOf(sample.size, 'size', sample.unit === 'ROWS' ? 1_000_000 : 100, sample.unit === 'ROWS');
  const method = sample.unit === 'ROWS' ? `reservoir(${size} ROWS)` : `bernoulli(${size} PERCENT)`;
  const query = asQuery(relation, scope.env.timeZone);
  const seed = sample.seed ? ` REPEATABLE (${numberOf(sample.seed, 'seed', 2 ** 31 - 1, true)})` : '';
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

export function translateSource(source: Source, scope: Scope, left: Beside = { columns: [] }): Joined {
  const { body } = source;
  if (body.kind === 'joined' && source.alias === undefined && !source.sample) {
    const inner = translateFrom(body.from, scope);
    return body.from.joins.length > 0 ? { ...inner, sql: `(${inner.sql})` } : inner;
  }
  const relation = sampled(relationOf(body, scope, left), source.sample, scope);
  const qualifier = ownName(source, scope);
  const alias = scope.newAlias();
  if (relation.kind === 'table' && source.columns.length === 0) return bindTable(relation, alias, qualifier);
  const query = asQuery(relation, scope.env.timeZone);
  const columns = renamed(query.columns, source.columns).map(({ name, type }, index) => ({
    name,
    qualifier,
    value: typed(`${alias}.${columnAt(index)}`, type),
    // GENERATOR has no columns, but DuckDB's query needs one.
    pseudo: body.kind === 'function' && name === '',
    unpivoted: body.kind === 'unpivot',
  }));
  return { sql: `(${query.sql}) AS ${aliased(alias, columns)}`, columns };
}

function visibleNames({ columns }: Joined): string[] {
  return columns.filter((column) => !column.hidden).map((column) => column.name);
}

/** The join's SQL. `tests` are its conditions, but for that of an ASOF JOIN. */
function joinSql(
  left: Joined,
  right: Joined,
  { type, match, on }: Join,
  tests: readonly string[],
  scope: Scope,
): string {
  if (type === 'CROSS') return `${left.sql} CROSS JOIN ${right.sql}`;
  if (!match) return `${left.sql} ${type} JOIN ${right.sql} ON ${tests.join(' AND ') || 'true'}`;
  const both = { ...scope, columns: [...left.columns, ...right.columns] };
  checkAsOf(match, on, left, right, (value) => translateValue(value, both));
  const nearest = translatePredicate(match, both);
  return `${left.sql} ASOF LEFT JOIN ${right.sql} ON ${[...tests, nearest].join(' AND ')}`;
}

function joinUsing(left: Joined, right: Joined, join: Join, scope: Scope): Joined {
  const { type, using = [] } = join;
  const zone = scope.env.timeZone;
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
    sql: joinSql(
      left,
      right,
      join,
      pairs.map((pair) => pair.on),
      scope,
    ),
    columns: [...pairs.map((pair) => pair.merged), ...others],
  };
}

/**
 * Undefined unless the join only adds the rows of FLATTEN or its like to each row. Even LEFT JOIN drops a row that
 * gives none: only OUTER => TRUE keeps it.
 */
function joinExpansion(
  left: Joined,
  { source, type, on, using, match }: Join,
  seq: Typed,
  scope: Scope,
): Joined | undefined {
  if (source.body.kind !== 'function' || type === 'RIGHT' || type === 'FULL' || on || using || match || source.sample)
    return undefined;
  const expanded = expand(source.body.call, left, seq, { ...scope, columns: left.columns });
  if (!expanded) return undefined;
  const { from, values } = withValues(expanded.from, Object.values(expanded.own), scope);
  const names = renamed(
    Object.entries(expanded.own).map(([name, { type }]) => ({ name, type })),
    source.columns,
  );
  const own = values.map((value, index) => ({
    name: names[index]?.name ?? '',
    qualifier: ownName(source, scope),
    value,
  }));
  return { sql: from.sql, columns: [...from.columns, ...own] };
}

function translateJoin(before: Joined, join: Join, scope: Scope, readsSeq: boolean): Joined {
  const { body } = join.source;
  checkLateral(join, before, body.kind === 'function' && isExpansion(body.call));
  const isNumbered = body.kind === 'function' && (readsSeq || join.source.columns.length > 0);
  const expanded = joinExpansion(before, join, isNumbered ? ROW_NUMBER : FIRST_ROW, scope);
  if (expanded) return expanded;
  const { from: left, values } = isNumbered ? withValues(before, [ROW_NUMBER], scope) : { from: before, values: [] };
  const right = translateSource(join.source, scope, { columns: left.columns, row: values[0] });
  if (join.using) return joinUsing(left, right, join, scope);
  const columns = [...left.columns, ...right.columns];
  const tests = join.on ? [translatePredicate(join.on, { ...scope, columns })] : [];
  return { sql: joinSql(left, right, join, tests, scope), columns };
}

/** Snowflake names a source that has no alias too, so two subqueries cannot both go without one. */
function takenNames({ body, alias }: Source, scope: Scope): string[] {
  if (alias !== undefined) return [alias];
  if (body.kind === 'joined') return sourcesOf(body.from).flatMap((source) => takenNames(source, scope));
  if (body.kind === 'table') return resolveName(body.name, scope.env).slice(-1);
  if (body.kind === 'function') return resolveName(body.call.name, scope.env).slice(-1);
  return body.kind === 'query' ? [body.query.body.kind === 'values' ? 'VALUES' : 'values'] : [];
}

function sourcesOf({ first, joins }: From): Source[] {
  return [first, ...joins.map(({ source }) => source)];
}

function refuseNamesakes(from: From, scope: Scope): void {
  const names = sourcesOf(from).flatMap((source) => takenNames(source, scope));
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice !== undefined) throw compilationError('002027', '42601', `duplicate alias '${twice}'`);
}

/** Without `readsSeq`, the SEQ column of a table function is not filled. */
export function translateFrom(from: From, scope: Scope, readsSeq: boolean = true): Joined {
  const { first, joins } = from;
  if (joins.length > 0) refuseNamesakes(from, scope);
  return joins.reduce((left, join) => translateJoin(left, join, scope, readsSeq), translateSource(first, scope));
}
