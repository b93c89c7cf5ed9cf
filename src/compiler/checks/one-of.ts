import * as z from 'zod';
import { sql } from '../../shared/sql/fragment.js';
import { columnCheck } from './column-check.js';
import type { CheckKind } from './kind.js';
import { requireType } from './operands.js';
import { COMPARABLE_TYPES, literalFor, said, value as valueSchema, type Value } from './values.js';

const MAX_SAID = 12;

function describeList(values: readonly Value[]): string {
  const more = values.length - MAX_SAID;
  return values.slice(0, MAX_SAID).map(said).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function listCheck(kind: 'oneOf' | 'noneOf'): CheckKind {
  const wanted = kind === 'oneOf';
  return columnCheck({
    kind,
    on: COMPARABLE_TYPES,
    entry: {
      call: `.${kind}(values, { ignoreCase? })`,
      passes: `the value is ${wanted ? 'in' : 'not in'} the list`,
      native: 'ACCEPTED_VALUES',
    },
    args: { values: z.array(valueSchema).min(1), ignoreCase: z.boolean().optional() },
    test({ values, ignoreCase = false }, { column, value, text }) {
      if (ignoreCase) requireType(column, ['text']);
      const distinct = [...new Set(values)];
      const literals = distinct.map((each) => literalFor(column, each));
      const [subject, list] = ignoreCase
        ? [sql`LOWER(${text})`, literals.map((each) => sql`LOWER(${each})`)]
        : [value, literals];
      const fails = wanted ? sql`${subject} NOT IN (${list})` : sql`${subject} IN (${list})`;
      const says = `is ${wanted ? 'one' : 'none'} of ${describeList(distinct)}`;
      return ignoreCase ? { fails, says: `${says} in any letter case` } : { fails, compares: true, says };
    },
  });
}

export const oneOf = listCheck('oneOf');
export const noneOf = listCheck('noneOf');
