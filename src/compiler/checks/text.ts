import * as z from 'zod';
import { literal, sql } from '../../shared/sql/fragment.js';
import { columnCheck } from './column-check.js';
import { anyOf } from './conditions.js';
import { describeEnds, END_FORMS, endsOf, requireRange } from './limits.js';

export const notBlank = columnCheck({
  kind: 'notBlank',
  on: ['text'],
  entry: {
    call: '.notBlank()',
    passes: 'the text has something besides spaces (a tab is something)',
    native: 'BLANK_COUNT',
  },
  args: {},
  test: (_, { text }) => ({ fails: sql`TRIM(${text}) = ''`, says: 'is never blank', dmf: 'BLANK_COUNT' }),
});

export const trimmed = columnCheck({
  kind: 'trimmed',
  on: ['text'],
  entry: {
    call: '.trimmed()',
    passes: 'the text neither starts nor ends with a space',
    native: 'UNTRIMMED_STRING_COUNT',
  },
  args: {},
  test: (_, { text }) => ({
    fails: sql`${text} <> TRIM(${text})`,
    says: 'has no space at either end',
    dmf: 'UNTRIMMED_STRING_COUNT',
  }),
});

export const letterCase = columnCheck({
  kind: 'letterCase',
  on: ['text'],
  entry: {
    call: ".letterCase('upper' or 'lower')",
    passes: 'the text has no letter of the other case',
    native: 'custom',
  },
  args: { letters: z.enum(['upper', 'lower']) },
  test: ({ letters }, { text }) => ({
    fails: letters === 'upper' ? sql`${text} <> UPPER(${text})` : sql`${text} <> LOWER(${text})`,
    says: `is in ${letters} case`,
  }),
});

const length = z.int().min(0).optional();

export const lengthBetween = columnCheck({
  kind: 'lengthBetween',
  on: ['text'],
  entry: {
    call: '.lengthBetween({ min?, max? })',
    passes: 'the number of characters is inside the bounds',
    native: 'custom',
  },
  args: { min: length, max: length },
  test(range, { text }) {
    requireRange<number>(range, (bound) => bound);
    const ends = endsOf<number>(range);
    return {
      fails: anyOf(ends.map(([end, bound]) => sql`LENGTH(${text}) ${END_FORMS[end].bad} ${literal(bound)}`)),
      says: `has a length of ${describeEnds(ends).replace(/^from /, '')}`,
    };
  },
});
