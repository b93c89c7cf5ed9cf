import * as z from 'zod';
import { literal, sql, type Sql } from '../../shared/sql/fragment.js';
import { readAs } from './args.js';
import { columnCheck } from './column-check.js';
import type { CheckKind } from './kind.js';
import { readPattern, wholePattern, type Pattern } from './pattern.js';
import { refuse } from './refusal.js';
import { said } from './values.js';

const patternSchema = readAs('bad-pattern', 'Give a regular expression, as text or as /.../.', (given) => {
  if (typeof given === 'string') return { ...readPattern(given), ignoreCase: false };
  if (Object.prototype.toString.call(given) !== '[object RegExp]') return undefined;
  const { source, flags, ignoreCase } = given as RegExp;
  if (/[^iu]/.test(flags)) refuse('bad-pattern', `The pattern has the flags ${flags}.`, 'Keep only i.');
  return { ...readPattern(source), ignoreCase };
});

function matching(text: Sql, pattern: Pattern, partial: boolean, fold: boolean): Sql {
  const whole = wholePattern(pattern, partial);
  if (whole === undefined)
    return sql`REGEXP_INSTR(${text}, ${literal(pattern.source)}${fold ? sql`, 1, 1, 0, 'i'` : sql``}) > 0`;
  return sql`REGEXP_LIKE(${text}, ${literal(whole)}${fold ? sql`, 'i'` : sql``})`;
}

function patternCheck(kind: 'matches' | 'notMatches'): CheckKind {
  const wanted = kind === 'matches';
  return columnCheck({
    kind,
    on: ['text'],
    entry: {
      call: `.${kind}(pattern, { partial?, ignoreCase? })`,
      passes: `the whole text ${wanted ? 'matches' : 'does not match'}`,
      native: 'custom',
    },
    args: { pattern: patternSchema, partial: z.boolean().optional(), ignoreCase: z.boolean().optional() },
    test({ pattern, partial = false, ignoreCase = pattern.ignoreCase }, { text }) {
      const found = matching(text, pattern, partial, ignoreCase);
      const verb = partial ? `contains ${wanted ? 'a' : 'no'} match of` : wanted ? 'matches' : 'does not match';
      return {
        fails: wanted ? sql`NOT ${found}` : found,
        says: `${verb} ${said(pattern.source)}${ignoreCase ? ' in any letter case' : ''}`,
      };
    },
  });
}

export const matches = patternCheck('matches');
export const notMatches = patternCheck('notMatches');
