// What the checks of one column's values share: NULL handling, tolerance, and the choice of a system DMF.
import * as z from 'zod';
import { sql, type Sql } from '../../shared/sql/fragment.js';
import type { Column, ColumnType } from './column.js';
import { checkKind, systemDmf, type ArgsOf, type CheckKind, type Entry, type CheckMeaning } from './kind.js';
import { describeTolerance, TOLERANCE, tolerating } from './limits.js';
import { columnOf } from './operands.js';
import { failsAnywhere, hasItems, orMistyped } from './path.js';
import { refuse } from './refusal.js';
import { eachValueOf, labelOf, type Scope } from './scope.js';

/** What a check says of a value that is not NULL. */
export interface ValueTest {
  /** Never TRUE for NULL. */
  readonly fails: Sql;
  /** What follows the column's name: `is at most 10`. */
  readonly says: string;
  /** `fails` only compares the column with values, joined by OR, so the lambda of ACCEPTED_VALUES can be made from it. */
  readonly compares?: boolean;
  /** The system DMF that counts exactly `fails`. */
  readonly dmf?: string | undefined;
  readonly hasSelect?: boolean;
  readonly name?: string;
}

export interface Subject {
  readonly column: Column;
  readonly value: Sql;
  /** The value as plain text, whatever its type and collation. */
  readonly text: Sql;
  readonly scope: Scope;
}

const COMMON = { ...TOLERANCE, nulls: z.enum(['skip', 'fail']).optional() };

function systemOf({ compares, dmf }: ValueTest, column: Column, nullFails: boolean): CheckMeaning['system'] {
  if (dmf !== undefined && !nullFails) return systemDmf(dmf, [column]);
  // Other types need a cast, or a test for NaN.
  if (compares !== true || (column.type !== 'text' && column.type !== 'number')) return undefined;
  return systemDmf('ACCEPTED_VALUES', [column]);
}

export function columnCheck<Shape extends z.ZodRawShape>(definition: {
  readonly kind: string;
  readonly on?: readonly ColumnType[];
  readonly entry: Omit<Entry, 'nulls'>;
  readonly args: Shape;
  test(args: ArgsOf<Shape>, subject: Subject): ValueTest;
}): CheckKind {
  const common = { ...COMMON, column: columnOf(definition.on) };
  return checkKind<typeof common>({
    kind: definition.kind,
    family: 'column',
    scoping: 'groups',
    entry: { ...definition.entry, nulls: 'skipped' },
    args: { ...definition.args, ...common },
    read(args, scope) {
      const { column } = args;
      const value = eachValueOf(column, scope);
      // Regular expressions refuse a collated column, and under one that ignores case or spaces no text would differ.
      const text = sql`COLLATE(${column.type === 'text' ? value : sql`TO_VARCHAR(${value})`}, '')`;
      const subject = { column, value, text, scope };
      const test = definition.test(args as never, subject);
      const nullFails = args.nulls === 'fail';
      const criteria = tolerating(args);
      const { fails, hasSelect } = test;
      if (hasSelect === true && hasItems(column))
        refuse('bad-path', 'Snowflake cannot run a SELECT for each item of [*].', 'Use references, or check.noRows.');
      const failing = nullFails ? sql`${value} IS NULL OR ${fails}` : orMistyped(fails, [column], hasSelect);
      const plainly = {
        kind: 'rows',
        failsWhen: failsAnywhere(column, failing, nullFails),
        hasSelect,
      } as const;
      // Snowflake may refuse a subquery under OR.
      const needsIff = nullFails && hasSelect === true;
      return {
        measure: needsIff ? { ...plainly, failsWhen: sql`IFF(${value} IS NULL, TRUE, ${fails})` } : plainly,
        plainly,
        criteria,
        says: `${labelOf(column)} ${test.says}${nullFails ? ', and is never NULL' : ''}${describeTolerance(criteria)}`,
        system: systemOf(test, column, nullFails),
        name: test.name,
      };
    },
  });
}
