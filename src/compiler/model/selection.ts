// Which tables and columns a policy is about.
import * as z from 'zod';
import { label, oneOrMany, readText } from '../checks/args.js';
import { COLUMN_TYPES, type ColumnType } from '../checks/column.js';
import { fitsPattern } from '../../shared/sql/patterns.js';

const PART = /"(?:[^"]|"")+"|[\w$*]+/g;

/** Its exact parts. */
export function patternOf(most: number, example: string): z.ZodType<string[], unknown> {
  return readText('bad-name', `Write a name in which * stands for any characters, such as '${example}'.`, (text) => {
    const parts = text.match(PART) ?? [];
    if (parts.length === 0 || parts.length > most || parts.join('.') !== text) return undefined;
    return parts.map((part) => (part.startsWith('"') ? part.slice(1, -1).replaceAll('""', '"') : part.toUpperCase()));
  });
}

export interface Selector {
  readonly name?: readonly string[] | undefined;
  readonly tag?: string | undefined;
  readonly type?: readonly ColumnType[] | undefined;
}

function selectionOf(selector: z.ZodType<Selector>): z.ZodType<Selector[], unknown> {
  return oneOrMany(z.preprocess((given) => (typeof given === 'string' ? { name: given } : given), selector));
}

export const tableSelection = selectionOf(
  z.strictObject({ name: patternOf(3, 'SALES.*').optional(), tag: label.optional() }),
);

export const columnSelection = selectionOf(
  z.strictObject({
    name: patternOf(1, '*_EMAIL').optional(),
    tag: label.optional(),
    type: oneOrMany(z.enum(COLUMN_TYPES)).optional(),
  }),
);

function hasTag(tags: readonly string[], wanted: string): boolean {
  return tags.some((tag) => `${tag}=`.toUpperCase().startsWith(`${wanted}=`.toUpperCase()));
}

export interface Candidate {
  /** Exact and whole. */
  readonly parts: readonly string[];
  readonly tags: readonly string[];
  readonly type?: ColumnType;
}

/** `defaults` are the parts that complete a short pattern. */
export function selects(
  selection: readonly Selector[],
  candidate: Candidate,
  defaults: readonly string[] = [],
): boolean {
  const { parts, tags } = candidate;
  const isNamed = (name: readonly string[]): boolean => {
    const whole = [...defaults.slice(0, parts.length - name.length), ...name];
    return name.join('.') === '*' || whole.every((part, at) => fitsPattern(part, String(parts[at])));
  };
  return selection.some(
    ({ name, tag, type }) =>
      (name === undefined || isNamed(name)) &&
      (tag === undefined || hasTag(tags, tag)) &&
      (type === undefined || type.some((each) => each === candidate.type)),
  );
}
