import type { Assignment, Dml, Expr, MergeClause } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { assign, checkWidth, coerceTo, columnList, targetColumns, valueOrDefault, wholeRow } from './assignment.js';
import { isTemporal } from './convert/cast.js';
import type { DmlStep, Environment, StoredTable, TableColumn, TranslatedDml, TranslatedQuery } from './environment.js';
import { translatePredicate } from './expression.js';
import { bindTable, translateFrom, translateSource } from './from.js';
import { resolveName } from './names.js';
import { positional, projection } from './projection.js';
import { translateSubquery } from './query.js';
import { valuesQuery } from './relations.js';
import { raise } from './runtime-errors.js';
import { rootScope, type Scope } from './scope.js';
import { clause } from './select.js';
import { encodeIdentifier } from './storage.js';
import type { Typed } from './typed.js';

type Of<Kind extends Dml['kind']> = Extract<Dml, { kind: Kind }>;

const TARGET = 'target';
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
function insert(dml: Of<'insert'>, table: StoredTable, scope: Scope): DmlStep {
  const columns = targetColumns(table, dml.columns);
  const source = insertedRows(dml, columns, scope);
  const rows = projection(wholeRow(table, columns, positional(source.columns), scope.env), source);
  return { sql: `INSERT INTO ${table.sql} ${columnList(table)} ${rows}`, effect: 'insert' };
}

function setClause(assignments: readonly Assignment[], table: StoredTable, scope: Scope): string {
  const columns = targetColumns(
    table,
    assignments.map((assignment) => assignment.column),
  );
  const settings = columns.map((column, index) => {
    const value = valueOrDefault(assignments[index]?.value ?? NOT_GIVEN, column, scope);
    return `${encodeIdentifier(column.name)} = ${assign(value, column, scope.env.timeZone).sql}`;
  });
  return `SET ${settings.join(', ')}`;
}

function change(dml: Of<'update' | 'delete'>, table: StoredTable, qualifier: readonly string[], root: Scope): DmlStep {
  const target = bindTable(table, TARGET, qualifier);
  const from = dml.from && translateFrom(dml.from, root);
  const scope = { ...root, columns: [...target.columns, ...(from?.columns ?? [])] };
  const [head, keyword] =
    dml.kind === 'update'
      ? [`UPDATE ${target.sql} ${setClause(dml.assignments, table, scope)}`, 'FROM']
      : [`DELETE FROM ${target.sql}`, 'USING'];
  return {
    sql: `${head}${from ? ` ${keyword} ${from.sql}` : ''}${clause('WHERE', dml.where, scope)}`,
    effect: dml.kind,
  };
}

function mergeClause(when: MergeClause, table: StoredTable, scope: Scope): string {
  const test = `MATCHED${clause('AND', when.condition, scope)} THEN`;
  if (when.kind === 'delete') return `WHEN ${test} DELETE`;
  if (when.kind === 'update') return `WHEN ${test} UPDATE ${setClause(when.assignments, table, scope)}`;
  const columns = targetColumns(table, when.columns);
  const row = wholeRow(table, columns, translateRow(when.values, columns, scope), scope.env);
  return `WHEN NOT ${test} INSERT ${columnList(table)} VALUES (${row.join(', ')})`;
}

function checkReachable(clauses: readonly MergeClause[]): void {
  if (clauses.slice(0, -1).some((when) => !when.condition)) {
    throw compilationError('002089', '42601', 'Unreachable merge case.');
  }
}

function merge(dml: Of<'merge'>, table: StoredTable, qualifier: readonly string[], root: Scope): DmlStep[] {
  const matched = dml.clauses.filter((when) => when.kind !== 'insert');
  checkReachable(matched);
  checkReachable(dml.clauses.filter((when) => when.kind === 'insert'));
  const target = bindTable(table, TARGET, qualifier);
  const source = translateSource(dml.source, root);
  const scope = { ...root, columns: [...target.columns, ...source.columns] };
  const on = translatePredicate(dml.on, scope);
  const clauses = dml.clauses.map((when) =>
    mergeClause(when, table, when.kind === 'insert' ? { ...root, columns: source.columns } : scope),
  );
  const step: DmlStep = {
    sql: `MERGE INTO ${target.sql} USING ${source.sql} ON ${on} ${clauses.join(' ')} RETURNING merge_action`,
    effect: 'merge',
  };
  if (!matched.some((when) => when.kind === 'update')) return [step];
  const branches = matched.map(
    ({ kind, condition }) =>
      `WHEN ${condition ? translatePredicate(condition, scope) : 'true'} THEN ${kind === 'update'}`,
  );
  const updates = `CASE ${branches.join(' ')} END`;
  const failure = raise('100090', '42P18', 'Duplicate row detected during DML action');
  const clashes = `SELECT 1 FROM ${target.sql} JOIN ${source.sql} ON ${on} GROUP BY ${TARGET}.rowid HAVING count(${updates}) > 1 AND bool_or(${updates})`;
  return [{ sql: `SELECT CASE WHEN EXISTS (${clashes}) THEN ${failure} END`, effect: 'none' }, step];
}

export function translateDml(dml: Dml, env: Environment): TranslatedDml {
  const name = resolveName(dml.table, env);
  const table = env.target(name);
  const scope = rootScope(env);
  if (dml.kind === 'insert') return { table: name, steps: [insert(dml, table, scope)] };
  const qualifier = dml.alias === undefined ? name : [dml.alias];
  const steps = dml.kind === 'merge' ? merge(dml, table, qualifier, scope) : [change(dml, table, qualifier, scope)];
  return { table: name, steps };
}
