import * as z from 'zod';
import { sql, type Sql } from '../../shared/sql/fragment.js';
import type { Column } from './column.js';
import { allOf, anyOf } from './conditions.js';
import { checkKind, systemDmf, type Measure } from './kind.js';
import { describeTolerance, TOLERANCE, tolerating } from './limits.js';
import { columnOf } from './operands.js';
import { mistyped, orMistyped } from './path.js';
import { describeKey } from './references.js';
import { refuse } from './refusal.js';
import { labelOf, nameOf, rowsIn, type Scope } from './scope.js';
import { groupsIn, tallied } from './tally.js';

/** A stored key is a list of names, so one with a path brings its own queries. A row of another type counts as one key. */
function repeatsAtPaths(columns: readonly Column[], key: readonly Sql[], nullsEqual: boolean, scope: Scope): Measure {
  const { selected, names, values } = groupsIn(scope);
  const wrong = mistyped(columns);
  const present = nullsEqual ? sql`TRUE` : anyOf(key.map((part) => sql`${part} IS NOT NULL`));
  const counted = allOf(present, wrong && sql`NOT (${wrong})`);
  const copies = sql`SUM(IFF(${counted}, 1, 0))`;
  const count = sql`IFF(${copies} > 1, 1, 0)${wrong ? sql` + SUM(IFF(${wrong}, 1, 0))` : sql``} AS DQ_COUNT`;
  const repeats = allOf(counted, sql`${copies} OVER (PARTITION BY ${[...values, ...key]}) > 1`);
  return tallied(
    sql`SELECT ${[...selected, count]}, COUNT(*) AS DQ_SIZE FROM ${rowsIn(scope)} GROUP BY ${[...names, ...key]}`,
    sql`SELECT * FROM ${rowsIn(scope)} QUALIFY ${orMistyped(repeats, columns)}`,
    scope,
  );
}

export const unique = checkKind({
  kind: 'unique',
  family: 'key',
  scoping: 'groups',
  entry: {
    call: '.unique(), check.unique(columns)',
    passes: 'no key occurs twice; it counts the keys that repeat',
    nulls: "skipped, if in all parts; never with `nulls: 'equal'`",
    native: 'DUPLICATE_COUNT',
  },
  args: { columns: z.array(columnOf()).min(1), nulls: z.enum(['skip', 'equal']).optional(), ...TOLERANCE },
  read(args, scope) {
    const { columns } = args;
    if (new Set(columns.map(labelOf)).size < columns.length) {
      refuse('bad-key', `${describeKey(columns)} has a column twice.`, 'Give each once.');
    }
    const key = columns.map((column) => nameOf(column, scope));
    const nullsEqual = args.nulls === 'equal';
    const criteria = tolerating(args);
    return {
      measure: columns.some(({ path }) => path)
        ? repeatsAtPaths(columns, key, nullsEqual, scope)
        : { kind: 'key', key, nullsEqual },
      criteria,
      says: `${describeKey(columns)} is unique${nullsEqual ? ', NULL included' : ''}${describeTolerance(criteria, 'key')}`,
      unit: 'repeated keys',
      system: systemDmf('DUPLICATE_COUNT', columns),
    };
  },
});
