import * as z from 'zod';
import { join, qualified, sql, type Sql } from '../../shared/sql/fragment.js';
import type { Column } from './column.js';
import { allOf } from './conditions.js';
import { checkKind, systemDmf } from './kind.js';
import { describeTolerance, TOLERANCE, tolerating } from './limits.js';
import { columnOf } from './operands.js';
import { failsAnywhere, hasItems, itemName, mistyped, orMistyped, valueOf, walk } from './path.js';
import { refuse } from './refusal.js';
import { eachValueOf, labelOf, nameOf, rowsIn, type Scope } from './scope.js';

export function describeKey(columns: readonly Column[]): string {
  const names = columns.map(labelOf).join(', ');
  return columns.length > 1 ? `(${names})` : names;
}

/** One NULL among the parents would make NOT IN true for no row. */
function notAmong(own: Sql | readonly Sql[], theirs: readonly Sql[], table: Sql): Sql {
  return sql`${own} IS NOT NULL AND ${own} NOT IN (SELECT ${theirs} FROM ${table} AS DQ_PARENT WHERE ${theirs} IS NOT NULL)`;
}

/** Snowflake refuses FLATTEN in a correlated subquery, so this one finds the arrays with an orphan by itself. */
function orphanedItem(column: Column, theirs: readonly Sql[], table: Sql, scope: Scope, nullFails: boolean): Sql {
  const value = eachValueOf(column, scope);
  const unusable = failsAnywhere(
    column,
    nullFails ? sql`${value} IS NULL` : (mistyped([column]) ?? sql`FALSE`),
    nullFails,
  );
  const flattened = { item: (depth: number) => sql`${itemName(depth)}.VALUE` };
  const [outer = value, ...inner] = walk(column, flattened).arrays;
  const items = [sql`DQ_CHILD.DQ_ITEMS`, ...inner].map(
    (array, at) => sql`LATERAL FLATTEN(INPUT => AS_ARRAY(${array})) AS ${itemName(at + 1)}`,
  );
  const children = sql`(SELECT ${outer} AS DQ_ITEMS FROM ${rowsIn(scope)}) AS DQ_CHILD, ${items}`;
  const orphan = notAmong(valueOf(column, flattened), theirs, table);
  return sql`IFF(${unusable}, TRUE, ${outer} IN (SELECT DQ_CHILD.DQ_ITEMS FROM ${children} WHERE ${orphan}))`;
}

function orphaned(
  columns: readonly Column[],
  theirs: readonly Sql[],
  table: Sql,
  scope: Scope,
  nullFails: boolean,
): Sql {
  const [only] = columns.length === 1 ? columns : [];
  if (only !== undefined && hasItems(only)) return orphanedItem(only, theirs, table, scope, nullFails);
  const own = columns.map((column) => nameOf(column, scope));
  if (only !== undefined && only.path === undefined && !nullFails) return notAmong(own, theirs, table);
  const present = join(
    own.map((name) => sql`${name} IS NOT NULL`),
    ' AND ',
  );
  const equal = columns.map((column, at) => sql`${theirs.slice(at, at + 1)} = ${nameOf(column, scope, scope.from)}`);
  const unmatched = sql`NOT EXISTS (SELECT 1 FROM ${table} AS DQ_PARENT WHERE ${join(equal, ' AND ')})`;
  // A NULL matches no parent, so no OR is needed, under which Snowflake may refuse a subquery.
  return nullFails ? unmatched : allOf(orMistyped(present, columns), unmatched);
}

export const references = checkKind({
  kind: 'references',
  family: 'key',
  scoping: 'groups',
  entry: {
    call: '.references(parent), check.references(columns, parents)',
    passes: "the row's key is in the other table; it counts the rows",
    nulls: 'skipped, if in any part',
    native: 'REFERENTIAL_INTEGRITY_COUNT',
  },
  args: {
    columns: z.array(columnOf()).min(1),
    parents: z.array(columnOf()).min(1),
    nulls: z.enum(['skip', 'fail']).optional(),
    ...TOLERANCE,
  },
  read(args, scope) {
    const { columns, parents } = args;
    const [table = '', ...others] = new Set(parents.map((parent) => parent.table));
    if (others.length > 0)
      refuse('wrong-table', 'The parent columns are of more than one table.', 'Take them all from one.');
    if (parents.length !== columns.length) {
      refuse(
        'bad-key',
        `${describeKey(columns)} and ${describeKey(parents)} differ in length.`,
        'Give one parent for each column.',
      );
    }
    const own = columns.map((column) => eachValueOf(column, scope));
    if (table === scope.table && describeKey(columns) === describeKey(parents)) {
      refuse(
        'bad-key',
        `${describeKey(columns)} refers to itself, so the rule could never fail.`,
        'Give the parent column.',
      );
    }
    const nullFails = args.nulls === 'fail';
    const theirs = parents.map((parent) => nameOf(parent, { ...scope, table }, sql`DQ_PARENT`));
    const failing = (nulls: boolean): Sql => orphaned(columns, theirs, qualified(table), scope, nulls);
    const measure = { kind: 'rows', failsWhen: failing(nullFails), hasSelect: true } as const;
    const orNull = nullFails && own.length === 1;
    const criteria = tolerating(args);
    // What the system DMF does with a key that is partly NULL is not documented, and it takes no FILTER.
    const exact = columns.length === 1 && !nullFails && scope.where === undefined;
    const second = { table, columns: parents.map(({ name }) => name) };
    return {
      measure,
      plainly: orNull ? { ...measure, failsWhen: sql`${own} IS NULL OR ${failing(false)}` } : measure,
      criteria,
      says: `${describeKey(columns)} is found in ${describeKey(parents)} of ${table}${nullFails ? ', and is never NULL' : ''}${describeTolerance(criteria)}`,
      system: exact ? { ...systemDmf('REFERENTIAL_INTEGRITY_COUNT', columns), second } : undefined,
    };
  },
});
