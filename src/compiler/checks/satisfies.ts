import * as z from 'zod';
import { sql } from '../../shared/sql/fragment.js';
import { label, prose } from './args.js';
import { columnCheck } from './column-check.js';
import { COLUMN_TYPES } from './column.js';
import { notTrue } from './conditions.js';
import { expression, requireType } from './operands.js';
import { sqlOf } from './scope.js';

export const satisfies = columnCheck({
  kind: 'satisfies',
  entry: { call: '.satisfies(customCheck)', passes: 'the SQL of a `defineCheck` is TRUE', native: 'custom' },
  args: {
    check: z.strictObject({
      name: label,
      on: z.array(z.enum(COLUMN_TYPES)).min(1).optional(),
      passes: expression,
      describe: prose.optional(),
    }),
  },
  test({ check: { name, on, passes, describe } }, { column, value, scope }) {
    if (on !== undefined) requireType(column, on);
    return {
      fails: sql`${value} IS NOT NULL AND ${notTrue(sqlOf(passes, scope))}`,
      says: describe ?? `satisfies ${name}`,
      hasSelect: passes.hasSelect,
      name,
    };
  },
});
