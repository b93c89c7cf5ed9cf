import * as z from 'zod';
import { qualified, sql, trusted, type Sql } from '../../shared/sql/fragment.js';
import { readAs } from './args.js';
import type { Column } from './column.js';
import { checkKind } from './kind.js';
import { describeTolerance, TOLERANCE, tolerating } from './limits.js';
import { asOperand, tableOperand } from './operands.js';
import { mistyped } from './path.js';
import { describeKey } from './references.js';
import { refuse } from './refusal.js';
import { nameOf, rowsIn } from './scope.js';

const pair = readAs<{ own: Column; theirs?: Column }>(
  'unknown-column',
  "Give a column that both tables have, or a pair of this table's and the other's.",
  (given) => {
    const parts: unknown[] = Array.isArray(given) ? given : [given];
    const [own, theirs] = parts.map((part) => asOperand(part, 'column'));
    return own !== undefined && parts.length === (theirs === undefined ? 1 : 2) ? { own, theirs } : undefined;
  },
);

export const reconcilesRows = checkKind({
  kind: 'reconcilesRows',
  family: 'tables',
  scoping: 'rows',
  entry: {
    call: 'check.reconcilesRows({ with, key, compare? })',
    passes: 'each key has the same rows, as often, in both tables; it counts the keys that differ',
    nulls: 'equal to NULL',
    native: 'none',
  },
  args: { with: tableOperand, key: z.array(pair).min(1), compare: z.array(pair).default([]), ...TOLERANCE },
  read(args, scope) {
    const { key, compare } = args;
    const table = args.with.name;
    if (table === scope.table)
      refuse('wrong-table', 'The table is compared with itself.', 'Give `with` another table.');
    const there = { ...scope, table, from: qualified(table) };
    const pairs = [...key, ...compare];
    const own = pairs.map((each) => nameOf(each.own, scope));
    if (new Set(own.map(({ text }) => text)).size < own.length) {
      refuse('bad-key', 'A column is given twice among key and compare.', 'Give each once.');
    }
    const sides = [pairs.map((each) => each.own), pairs.map((each) => each.theirs ?? { ...each.own, table })] as const;
    const theirs = sides[1].map((column) => nameOf(column, there));
    const names = sides[0].map((column, at) => (column.path ? trusted(`DQ_PATH_${at + 1}`) : nameOf(column, scope)));
    const named = own.map((value, at) => (sides[0][at]?.path ? sql`${value} AS ${names.slice(at, at + 1)}` : value));
    // A row with a value of another type is marked with its side, so that it equals no row of the other.
    const [ownWrong, theirWrong] = sides.map(mistyped);
    if ((ownWrong ?? theirWrong) !== undefined) {
      const mark = (wrong: Sql | undefined, side: Sql): Sql =>
        sql`IFF(${wrong ?? sql`FALSE`}, ${side}, 0) AS DQ_MISTYPED`;
      named.push(mark(ownWrong, sql`1`));
      theirs.push(mark(theirWrong, sql`-1`));
      names.push(sql`DQ_MISTYPED`);
    }
    // Equal rows cancel out, which also takes care of NULLs and repeated keys.
    const both = sql`SELECT ${named}, 1 AS DQ_SIDE FROM ${rowsIn(scope)} UNION ALL SELECT ${theirs}, -1 FROM ${rowsIn(there)}`;
    const surplus = sql`SELECT ${names}, SUM(DQ_SIDE) AS DQ_SURPLUS FROM (${both}) GROUP BY ${names} HAVING SUM(DQ_SIDE) <> 0`;
    const criteria = tolerating(args, 'judge');
    const [keyed, compared] = [key, compare].map((list) => describeKey(list.map((each) => each.own)));
    return {
      measure: { kind: 'query', rows: surplus, key: names.slice(0, key.length) },
      criteria,
      says: `Each ${keyed} is both here and in ${table}${compared === '' ? '' : `, with the same ${compared}`}${describeTolerance(criteria, 'key')}`,
      unit: 'differing keys',
    };
  },
});
