import type { Changes } from '../engine/tables.js';
import type { Assignment, Dml, Expr, MergeClause } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { findWindows } from '../syntax/walk.js';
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

type Edit = readonly (readonly [name: string, sql: string])[];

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

/** A row of `Changes.changed`, in the columns' own types, so that no clause changes those of another. */
function editOf(table: StoredTable, id: string, cells?: readonly string[]): Edit {
  const values = table.columns.map(({ type }, index): [string, string] => [
    `c${index}`,
    stored(cells?.[index] ?? 'NULL', type).sql,
  ]);
  return [['id', id], ['stays', String(cells !== undefined)], ...values];
}

function refuseWindows(values: readonly (Assignment | Expr)[]): void {
  if (findWindows(values).length > 0) throw misplacedWindow();
}

/** Without assignments, the row is deleted. */
function changedRow(table: StoredTable, assignments: readonly Assignment[] | undefined, scope: Scope): Edit {
  if (assignments === undefined) return editOf(table, ROWID);
  refuseWindows(assignments);
  const names = assignments.map(({ column }) => column);
  const assigned = targetColumns(table, names);
  const cells = table.columns.map((column) => {
    const value = assignments[assigned.indexOf(column)]?.value;
    if (value === undefined) return `${TARGET}.${encodeIdentifier(column.name)}`;
    return assign(valueOrDefault(value, column, scope), column, scope.env.timeZone).sql;
  });
  return editOf(table, ROWID, cells);
}

function change(dml: Of<'update' | 'delete'>, table: StoredTable, qualifier: readonly string[], root: Scope): string {
  const target = bindTable(table, TARGET, qualifier);
  const from = dml.from && translateFrom(dml.from, root);
  const scope = { ...root, columns: [...target.columns, ...(from?.columns ?? [])] };
  const row = changedRow(table, dml.kind === 'update' ? dml.assignments : undefined, scope);
  const items = row.map(([name, sql]) => `${sql} AS ${name}`).join(', ');
  const rows = `SELECT ${items} FROM ${target.sql}${from ? `, ${from.sql}` : ''}${clause('WHERE', dml.where, scope)}`;
  return from ? `FROM (${rows}) QUALIFY ${IS_FIRST}` : rows;
}

/** A struct of what the first clause that applies does to a row. NULL if none applies. */
function byClause<When extends MergeClause>(
  clauses: readonly When[],
  scope: Scope,
  edit: (when: When) => Edit,
): string {
  if (clauses.slice(0, -1).some((when) => !when.condition)) {
    throw compilationError('002089', '42601', 'Unreachable merge case.');
  }
  const branches = clauses.map((when) => {
    const test = when.condition ? translatePredicate(when.condition, scope) : 'true';
    const fields = edit(when).map(([name, sql]) => `${name} := ${sql}`);
    return `WHEN ${test} THEN struct_pack(${fields.join(', ')})`;
  });
  return branches.length === 0 ? 'NULL' : `CASE ${branches.join(' ')} END`;
}

/** One pass, since a source or a condition may give other values when it is run again. */
function merge(dml: Of<'merge'>, table: StoredTable, qualifier: readonly string[], root: Scope): string {
  const target = bindTable(table, TARGET, qualifier);
  const source = translateSource(dml.source, root);
  const both = { ...root, columns: [...target.columns, ...source.columns] };
  const alone = { ...root, columns: source.columns };
  const on = translatePredicate(dml.on, both);
  const matched = dml.clauses.filter((when) => when.kind !== 'insert');
  const changed = byClause(matched, both, (when) =>
    changedRow(table, when.kind === 'update' ? when.assignments : undefined, both),
  );
  const unmatched = dml.clauses.filter((when) => when.kind === 'insert');
  const inserted = byClause(unmatched, alone, (when) => {
    refuseWindows(when.values);
    const columns = targetColumns(table, when.columns);
    const row = wholeRow(table, columns, translateRow(when.values, columns, alone), root.env);
    return editOf(table, 'CAST(NULL AS BIGINT)', row);
  });
  const join = `${source.sql} ${unmatched.length > 0 ? 'LEFT JOIN' : 'JOIN'} ${target.sql} ON ${on}`;
  const edit = `CASE WHEN ${ROWID} IS NULL THEN ${inserted} ELSE ${changed} END`;
  const edits = `SELECT unnest(edit), place FROM (SELECT ${edit} AS edit, row_number() OVER () AS place FROM ${join})`;
  // Several source rows may delete a row, but none may update one that another changes.
  const failure = raise('100090', '42P18', 'Duplicate row detected during DML action');
  const once = `CASE WHEN id IS NULL THEN stays WHEN ${IS_FIRST} THEN true WHEN bool_or(stays) OVER (PARTITION BY id) THEN ${failure} END`;
  const names = editOf(table, ROWID).map(([name]) => name);
  return `SELECT ${names.join(', ')} FROM (${edits}) QUALIFY ${once} ORDER BY place`;
}

export function translateDml(dml: Dml, env: Environment): Changes {
  const name = resolveName(dml.table, env);
  const table = env.target(name);
  const scope = rootScope(env);
  if (dml.kind === 'insert') return { inserted: insert(dml, table, scope) };
  const qualifier = dml.alias === undefined ? name : [dml.alias];
  return { changed: dml.kind === 'merge' ? merge(dml, table, qualifier, scope) : change(dml, table, qualifier, scope) };
}
