// An option that is declared once, and from there is parsed, inherited, kept in the model, stored and shown by `diff`.
import type * as z from 'zod';
import type { Scope } from '../checks/scope.js';
import type { Options } from '../dsl/definitions.js';
import type { Schedule, WrittenSchedule } from './schedule.js';

export type Level = 'rule' | 'table' | 'config';

/** The table on which an option is read. */
export interface Place {
  readonly scope: Scope;
  /** The environment leaves nothing running by itself. */
  readonly manualOnly: boolean;
  /** A schedule with its time zone, or the environment's in its place. */
  schedule(written: WrittenSchedule): Schedule;
  /** The canonical, whole name of a table in this environment. It throws a Refusal. */
  objectName(written: unknown): string;
  /** Reports the Refusal that `work` throws, and goes on. */
  attempt<Result>(work: () => Result): Result | undefined;
}

export interface Wording {
  list(items: readonly string[]): string;
  schedule(schedule: Schedule): string;
  seconds(seconds: number): string;
}

export interface Option<Given = unknown, Value = unknown, Stored extends boolean = boolean, At extends Level = Level> {
  readonly schema: z.ZodType<Given>;
  /** Where it can be written. The first of them that gives it counts. */
  readonly levels: readonly At[];
  /** Its value in the model. `given` is undefined if no level gives it. */
  read(given: Given | undefined, place: Place): Value;
  /** Whether the SPEC of the rule or table holds it, under the same name, unless it is false or empty. */
  readonly stored: Stored;
  /** How `diff` names it, and words its value. */
  readonly label: string;
  show(value: Value, say: Wording): string;
}

type Declared = Readonly<Record<string, Option>>;

export type ValuesOf<All extends Declared> = { readonly [Name in keyof All]: ReturnType<All[Name]['read']> };

type StoredOf<All extends Declared> = {
  readonly [Name in keyof All as All[Name]['stored'] extends true ? Name : never]?: Exclude<ValuesOf<All>[Name], false>;
};

type ShapeOf<All extends Declared, At extends Level> = {
  [Name in keyof All as At extends All[Name]['levels'][number] ? Name : never]: z.ZodOptional<All[Name]['schema']>;
};

export function option<Given, Value, Stored extends boolean, At extends Level>(
  declared: Option<Given, Value, Stored, At>,
): Option<Given, Value, Stored, At> {
  return declared;
}

function eachOf(all: Declared, entry: (option: Option, name: string) => [string, unknown] | undefined): Options {
  return Object.fromEntries(
    Object.entries(all)
      .map(([name, each]) => entry(each, name))
      .filter((each) => each !== undefined),
  );
}

/** For the schema of what is written at `level`. */
export function shapeOf<All extends Declared, At extends Level>(all: All, level: At): ShapeOf<All, At> {
  return eachOf(all, ({ levels, schema }, name) =>
    levels.includes(level) ? [name, schema.optional()] : undefined,
  ) as ShapeOf<All, At>;
}

/** `given` is what `shapeOf` has parsed at each level. */
export function readOptions<All extends Declared>(
  all: All,
  given: Partial<Record<Level, Options>>,
  place: Place,
): ValuesOf<All> {
  return eachOf(all, (each, name) => {
    const nearest = each.levels.map((level) => given[level]?.[name]).find((value) => value !== undefined);
    return [name, each.read(nearest, place)];
  }) as ValuesOf<All>;
}

export function storedOptions<All extends Declared>(all: All, values: ValuesOf<All>): StoredOf<All> {
  return eachOf(all, ({ stored }, name) => {
    const value: unknown = values[name];
    const isUnset = value === undefined || value === false || (Array.isArray(value) && value.length === 0);
    return stored && !isUnset ? [name, value] : undefined;
  }) as StoredOf<All>;
}

/** Each option's value in words, by its label. */
export function shownOptions<All extends Declared>(
  all: All,
  values: ValuesOf<All>,
  say: Wording,
): Readonly<Record<string, string>> {
  return eachOf(all, (each, name) => [each.label, each.show(values[name], say)]) as Record<string, string>;
}
