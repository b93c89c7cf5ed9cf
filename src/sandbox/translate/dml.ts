import type { Changes } from '../engine/tables.js';
import type { Assignment, Dml, Expr, MergeClause } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { findNodes } from '../syntax/walk.js';
import { assign, checkWidth, coerceTo, targetColumns, valueOrDefault, wholeRow } from './assignment.js';
import { isTemporal } from './convert/cast.js';
import type { Environment, StoredTable, TableColumn, TranslatedQuery } from './environment.js';
import { translatePredicate } from './expression.js';
import { bindTable, translateFrom, translateSource } from './from.js';
import { resolveName } from './names.js';
import { positional, projection } from './projection.js';
import { translateSubquery } from './query.js';
import { valuesQuery } from './relations.js';
import { misplacedWindow, raise } from './runtime-errors.js';
import { rootScope, type Scope } from './scope.js';
import { clause } from './select.js';
import { encodeIdentifier } from './storage.js';
import { stored, type Typed } from './typed.js';

type Of<Kind extends Dml['kind']> = Extract<Dml, { kind: Kind }>;

const TARGET = 'target';
const ROWID = `${TARGET}.rowid`;
const IS_FIRST = 'row_number() OVER (PARTITION BY id) = 1';
const NOT_GIVEN: Expr = { kind: 'default' };

function translateRow(row: readonly Expr[], columns: readonly TableColumn[], scope: Scope): Typed[] {
  checkWidth(columns, row.length);
  return columns.map((column, index) => valueOrDefault(row[index] ?? NOT_GIVEN, column, scope));
}

function insertedRows({ query }: Of<'insert'>, columns: readonly TableColumn[], scope: Scope): TranslatedQuery {
  if (query.body.kind !== 'values') return translateSubquery(query, scope);
  const zone = scope.env.timeZone;
  const rows = query.body.rows.map((row) => translateRow(row, columns, { ...scope, inValues: true }));
  // Cells of one kind are converted once, as a column; a column of mixed kinds cell by cell.
  const perCell = columns.map(({ type }, index) => {
    const kinds = new Set(rows.map((row) => row[index]?.type.kind).filter((kind) => kind !== 'null'));
    return kinds.size > 1 || (isTemporal(type) && rows.length < 100);
  });
  const convert = (cell: Typed, index: number): Typed => {
    const column = columns[index];
    return column && perCell[index] ? coerceTo(cell, column, zone) : cell;
  };
  return valuesQuery(
    rows.map((row) => row.map(convert)),
    zone,
  );
}

/** For OVERWRITE, the account gives an empty table as the target. */
function insert(dml: Of<'insert'>, table: StoredTable, scope: Scope): string {
  const columns = targetColumns(table, dml.columns);
  const source = insertedRows(dml, columns, scope);
  return projection(wholeRow(table, columns, positional(source.columns), scope.env), source);
}

/** In the columns' own types, so that no branch of a union changes those of another. */
function cellList(table: StoredTable, cells: readonly (string | undefined)[]): string {
  return table.columns.map(({ type }, index) => stored(cells[index] ?? 'NULL', type).sql).join(', ');
}

/** The select list of `Changes.changed`. Without assignments, the row is deleted. */
function changedRow(table: StoredTable, assignments: readonly Assignment[] | undefined, scope: Scope): string {
  if (assignments === undefined) return `${ROWID} AS id, false AS stays, ${cellList(table, [])}`;
  if (findNodes(assignments, (node) => node.kind === 'call' && node.over !== undefined).length > 0) {
    throw misplacedWindow();
  }
  const names = assignments.map(({ column }) => column);
  const assigned = targetColumns(table, names);
  const cells = table.columns.map((column) => {
    const value = assignments[assigned.indexOf(column)]?.value;
    if (value === undefined) return `${TARGET}.${encodeIdentifier(column.name)}`;
    return assign(valueOrDefault(value, column, scope), column, scope.env.timeZone).sql;
  });
  return `${ROWID} AS id, true AS stays, ${cellList(table, cells)}`;
}

function change(dml: Of<'update' | 'delete'>, table: StoredTable, qualifier: readonly string[], root: Scope): string {
  const target = bindTable(table, TARGET, qualifier);
  const from = dml.from && translateFrom(dml.from, root);
  const scope = { ...root, columns: [...target.columns, ...(from?.columns ?? [])] };
  const row = changedRow(table, dml.kind === 'update' ? dml.assignments : undefined, scope);
  const rows = `SELECT ${row} FROM ${target.sql}${from ? `, ${from.sql}` : ''}${clause('WHERE', dml.where, scope)}`;
  return from ? `FROM (${rows}) QUALIFY ${IS_FIRST}` : rows;
}

/** The union of what `select` gives for each clause, on the rows for which that clause is the first to apply. */
function byClause<When extends MergeClause>(
  clauses: readonly When[],
  scope: Scope,
  select: (when: When) => string,
): string | undefined {
  if (clauses.slice(0, -1).some((when) => !when.condition)) {
    throw compilationError('002089', '42601', 'Unreachable merge case.');
  }
  const tests = clauses.map(({ condition }) => (condition ? translatePredicate(condition, scope) : 'true'));
  const branches = clauses.map((when, index) => {
    const earlier = tests.slice(0, index).map((test) => `(${test}) IS NOT TRUE AND `);
    return `(${select(when)} WHERE ${earlier.join('')}(${tests[index]}))`;
  });
  return branches.join(' UNION ALL ') || undefined;
}

function merge(dml: Of<'merge'>, table: StoredTable, qualifier: readonly string[], root: Scope): Changes {
  const target = bindTable(table, TARGET, qualifier);
  const source = translateSource(dml.source, root);
  const both = { ...root, columns: [...target.columns, ...source.columns] };
  const alone = { ...root, columns: source.columns };
  const join = `JOIN ${target.sql} ON ${translatePredicate(dml.on, both)}`;
  const matched = dml.clauses.filter((when) => when.kind !== 'insert');
  const changed = byClause(matched, both, (when) => {
    const row = changedRow(table, when.kind === 'update' ? when.assignments : undefined, both);
    return `SELECT ${row} FROM ${source.sql} ${join}`;
  });
  const unmatched = dml.clauses.filter((when) => when.kind === 'insert');
  const inserted = byClause(unmatched, alone, (when) => {
    const columns = targetColumns(table, when.columns);
    const row = wholeRow(table, columns, translateRow(when.values, columns, alone), root.env);
    return `SELECT ${cellList(table, row)} FROM ${source.sql} ANTI ${join}`;
  });
  // Several source rows may delete a row, but none may update one that another changes.
  const failure = raise('100090', '42P18', 'Duplicate row detected during DML action');
  const once = `CASE WHEN ${IS_FIRST} THEN true WHEN bool_or(stays) OVER (PARTITION BY id) THEN ${failure} END`;
  return { inserted, changed: changed && `FROM (${changed}) QUALIFY ${once}` };
}

export function translateDml(dml: Dml, env: Environment): Changes {
  const name = resolveName(dml.table, env);
  const table = env.target(name);
  const scope = rootScope(env);
  if (dml.kind === 'insert') return { inserted: insert(dml, table, scope) };
  const qualifier = dml.alias === undefined ? name : [dml.alias];
  return dml.kind === 'merge' ? merge(dml, table, qualifier, scope) : { changed: change(dml, table, qualifier, scope) };
}
