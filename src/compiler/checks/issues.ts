// Words zod's findings for the author of a rule file.
import type * as z from 'zod';
import { Refusal, shown } from './refusal.js';

const TYPES: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a finite number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

function pathOf(path: readonly PropertyKey[]): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .slice(1);
}

function fixOf(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_type') return `Give ${TYPES[issue.expected] ?? 'it a value'}.`;
  if (issue.code === 'invalid_value') return `Use one of ${issue.values.map(shown).join(', ')}.`;
  if (issue.code === 'too_big') return `Give at most ${issue.maximum}.`;
  if (issue.code !== 'too_small') return 'Correct it.';
  return `Give ${issue.inclusive === false ? 'more than' : 'at least'} ${issue.minimum}.`;
}

function refusalOf(issue: z.core.$ZodIssue, known: readonly string[], subject: string): Refusal {
  const path = pathOf(issue.path);
  const place = path === '' ? subject : `${path} of ${subject}`;
  if (issue.code === 'unrecognized_keys') {
    const fix = path === '' && known.length > 0 ? `It takes ${known.join(', ')}.` : 'Remove it, or correct its name.';
    return new Refusal('unknown-option', `There is no option ${issue.keys.join(' or ')} in ${place}.`, fix);
  }
  if (issue.code === 'custom') {
    const { code, fix, whole } = issue.params as { code: string; fix: string; whole?: boolean };
    return new Refusal(code, whole === true ? issue.message : `The option ${place} ${issue.message}`, fix);
  }
  const fault = issue.input === undefined ? 'is missing' : `cannot be ${shown(issue.input)}`;
  return new Refusal('bad-option', `The option ${place} ${fault}.`, fixOf(issue));
}

/** A list with thousands of bad values is one mistake. */
const MAX_REFUSALS = 20;

/** `subject` names what has the options, such as `the config`. Parse with `reportInput`. */
export function refusalsOf(error: z.ZodError, schema: z.ZodType, subject: string): Refusal[] {
  const known = 'shape' in schema ? Object.keys(schema.shape as object) : [];
  return error.issues.slice(0, MAX_REFUSALS).map((issue) => refusalOf(issue, known, subject));
}
