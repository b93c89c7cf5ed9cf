import { decoding, HeldRows, type EngineColumn } from './held-rows.js';
import type { Shape } from './plans.js';

export interface Readable {
  readonly columns: readonly EngineColumn[];
  readonly held: HeldRows | undefined;
}

const TEXT = "'[^']*(?:''[^']*)*'";
const QUOTED_NAME = '"[^"]*"';
const TABLE = '\\b(?:table|draft|view)_\\d+\\b';

const TABLES = new RegExp(`${TEXT}|${QUOTED_NAME}|(${TABLE})`, 'g');

const COLUMN = '\\b(?:t\\d+|target)\\.(?:c\\d+|"\\w+")';

/** Literals become values only where their type is fixed, so the query means what it did. */
const PARTS = new RegExp(
  [
    `\\b(json_\\w+\\(|from_json\\()(?='[[{"])(${TEXT})(?=[,)])`,
    '\\b(make_timestamp(?:tz)?\\()(\\d{13,18})(?=\\))',
    `(${TABLE})(?=( AS \\w+(?![\\w(]))?)`,
    '(\\bread_\\w+\\(|\\bparquet_\\w+\\()',
    `(${COLUMN} (?:= ${TEXT}|IN \\(${TEXT}(?:, ${TEXT}){0,9}\\))(?=\\))|(?<=SELECT |, |(?<!to_json\\()CAST\\()${TEXT}(?= AS (?:o\\d|VARCHAR\\))))`,
    TEXT,
    QUOTED_NAME,
  ].join('|'),
  'g',
);

const TOO_LONG_TO_PLAN_TWICE = 12_000;

/** What follows the name of a table that is asked only for the types of its columns. */
const NO_ROWS = /^ AS \w+ WHERE false\)/;

const TEXTS = new RegExp(TEXT, 'g');

/** Names and ids vary between runs of a query. A plain word is mostly part of it, and is faster left in. */
const VARIES = /[.-]/;

/** A star that may stand for the columns of a stored table. */
const STAR = /\.\*|(?:SELECT|DISTINCT|,) \*(?! FROM (?:with|view)_)/;

const BRACKETS = new RegExp(`${TEXT}|${QUOTED_NAME}|[()]`, 'g');
const UNION_ALL = ' UNION ALL ';

/** The branches of a query of the form `(a) UNION ALL (b)`, or else the query. */
export function branchesOf(query: string): string[] {
  if (!query.startsWith('(')) return [query];
  const branches: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: part, index } of query.matchAll(BRACKETS)) {
    if (part === '(') depth++;
    else if (part === ')' && --depth === 0) {
      branches.push(query.slice(start + 1, index));
      if (index === query.length - 1) return branches;
      if (!query.startsWith(`${UNION_ALL}(`, index + 1)) break;
      start = index + 1 + UNION_ALL.length;
    }
  }
  return [query];
}

/** The tables that DuckDB SQL names. */
export function tablesIn(sql: string): string[] {
  return [...new Set(Array.from(sql.matchAll(TABLES), ([, name]) => name))].filter((name) => name !== undefined);
}

/**
 * The query with the rows of its tables, its instants, its JSON and the names that it looks for taken out as values.
 * Undefined if it reads a file, or a table that is not held.
 */
export function shapeOf(query: string, tables: ReadonlyMap<string, Readable>): Shape | undefined {
  const values: string[] = [];
  // DuckDB plans a statement again on each run if one parameter stands in two places.
  const parameter = (value: string): string => `CAST($${values.push(value)} AS VARCHAR)`;
  const text = (literal: string): string => parameter(literal.slice(1, -1).replaceAll("''", "'"));
  const hasStar = STAR.test(query.replaceAll("'$.*'", ''));
  let sql = '';
  let copied = 0;
  for (const match of query.matchAll(PARTS)) {
    const [part, jsonFunction, json, instantFunction, micros, name, alias, reader, withTexts] = match;
    let replacement: string;
    if (reader !== undefined) return undefined;
    if (json !== undefined) replacement = `${jsonFunction}${text(json)}`;
    else if (withTexts !== undefined)
      replacement = withTexts.replace(TEXTS, (each) => (VARIES.test(each) ? text(each) : each));
    else if (micros !== undefined) replacement = `${instantFunction}CAST(${parameter(micros)} AS BIGINT)`;
    else if (name !== undefined) {
      const table = tables.get(name);
      const isUnread = NO_ROWS.test(query.slice(match.index + name.length));
      const held = isUnread ? HeldRows.NONE : table?.held;
      if (!table || !held) return undefined;
      const wanted = (column: string): boolean => hasStar || alias === undefined || query.includes(column);
      const rowid = alias !== undefined && query.includes(`${alias.slice(' AS '.length)}.rowid`);
      // DuckDB leaves out of its plan all that depends on a table which it can see to be empty.
      const isEmpty = held.rows.length === 0 && query.length < TOO_LONG_TO_PLAN_TWICE;
      const rows = decoding(table.columns, isEmpty ? 'NULL' : parameter(held.json), { wanted, rowid });
      replacement = `(${rows}${isEmpty ? ' WHERE false' : ''})`;
    } else continue;
    sql += query.slice(copied, match.index) + replacement;
    copied = match.index + part.length;
  }
  return { sql: sql + query.slice(copied), values };
}
