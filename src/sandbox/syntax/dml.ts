import type { Assignment, Dml, MergeClause } from './ast.js';
import { parseObjectName } from './call.js';
import type { Cursor } from './cursor.js';
import { unsupported } from './errors.js';
import { parseExpression } from './expression.js';
import {
  parseColumnNames,
  parseFrom,
  parseRow,
  parseSource,
  parseTableAlias,
  parseValueOrDefault,
  parseValues,
} from './from.js';
import { atQuery, parseQuery } from './query.js';
import { parseClause } from './select.js';

export function atDml(cursor: Cursor): boolean {
  return ['INSERT', 'UPDATE', 'DELETE', 'MERGE'].includes(cursor.keyword());
}

export function parseDml(cursor: Cursor): Dml {
  if (cursor.accept('INSERT')) return parseInsert(cursor);
  if (cursor.accept('UPDATE')) return parseUpdate(cursor);
  if (cursor.accept('DELETE')) return parseDelete(cursor);
  cursor.expect('MERGE', 'INTO');
  return parseMerge(cursor);
}

function parseTarget(cursor: Cursor): Pick<Dml, 'table' | 'alias'> {
  return { table: parseObjectName(cursor), alias: parseTableAlias(cursor) };
}

function parseInsert(cursor: Cursor): Dml {
  const overwrite = cursor.accept('OVERWRITE');
  if (cursor.at('ALL') || cursor.at('FIRST')) throw unsupported('multi-table INSERT');
  cursor.expect('INTO');
  const table = parseObjectName(cursor);
  const columns = atQuery(cursor) ? [] : parseColumnNames(cursor);
  const query = cursor.at('VALUES') ? parseValues(cursor) : parseQuery(cursor);
  return { kind: 'insert', table, overwrite, columns, query };
}

/** A column of the target, which may be written with the target's name before it. */
function parseTargetColumn(cursor: Cursor): string {
  return cursor.qualifiedName().at(-1) ?? '';
}

function parseAssignments(cursor: Cursor): Assignment[] {
  if (cursor.at('ALL', 'BY', 'NAME')) throw unsupported('ALL BY NAME');
  cursor.expect('SET');
  return cursor.list(() => {
    const column = parseTargetColumn(cursor);
    cursor.expect('=');
    return { column, value: parseValueOrDefault(cursor) };
  });
}

function parseUpdate(cursor: Cursor): Dml {
  const target = parseTarget(cursor);
  const assignments = parseAssignments(cursor);
  const from = cursor.accept('FROM') ? parseFrom(cursor) : undefined;
  return { kind: 'update', ...target, assignments, from, where: parseClause(cursor, 'WHERE') };
}

function parseDelete(cursor: Cursor): Dml {
  cursor.expect('FROM');
  const target = parseTarget(cursor);
  const from = cursor.accept('USING') ? parseFrom(cursor) : undefined;
  return { kind: 'delete', ...target, from, where: parseClause(cursor, 'WHERE') };
}

function parseMergeClause(cursor: Cursor): MergeClause {
  cursor.expect('WHEN');
  const matched = !cursor.accept('NOT');
  cursor.expect('MATCHED');
  const condition = parseClause(cursor, 'AND');
  cursor.expect('THEN');
  if (matched && cursor.accept('DELETE')) return { kind: 'delete', condition };
  cursor.expect(matched ? 'UPDATE' : 'INSERT');
  if (matched) return { kind: 'update', condition, assignments: parseAssignments(cursor) };
  if (cursor.at('ALL', 'BY', 'NAME')) throw unsupported('ALL BY NAME');
  const columns = cursor.at('(') ? cursor.parenthesized(() => cursor.list(parseTargetColumn)) : [];
  cursor.expect('VALUES');
  return { kind: 'insert', condition, columns, values: parseRow(cursor) };
}

function parseMerge(cursor: Cursor): Dml {
  const target = parseTarget(cursor);
  cursor.expect('USING');
  const source = parseSource(cursor);
  cursor.expect('ON');
  const on = parseExpression(cursor);
  const clauses = [parseMergeClause(cursor)];
  while (cursor.at('WHEN')) clauses.push(parseMergeClause(cursor));
  return { kind: 'merge', ...target, source, on, clauses };
}
