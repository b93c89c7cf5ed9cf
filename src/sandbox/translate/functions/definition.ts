import type { Call } from '../../syntax/ast.js';
import { compilationError, unsupported } from '../../syntax/errors.js';
import * as types from '../../syntax/types.js';
import type { SqlType } from '../../syntax/types.js';
import { cast, isTemporal } from '../convert/cast.js';
import { asNumeric, isCoercible } from '../convert/coerce.js';
import type { Environment } from '../environment.js';
import type { SortKey } from '../sorting.js';
import { invalidArguments, type Typed, typed } from '../typed.js';

export interface Invocation {
  readonly name: string;
  readonly env: Environment;
  readonly zone: string;
  readonly call: Call;
  /** The inside of `OVER (...)`. */
  readonly over: string;
  readonly withinGroup: readonly SortKey[];
}

export type Build = (invocation: Invocation, ...args: Typed[]) => Typed;

export interface Definition {
  readonly role: 'scalar' | 'aggregate' | 'window';
  /** Kinds of parameter, such as `text integer?` or `any...`: `?` is optional and `...` takes any number. */
  readonly signature: string;
  readonly build: Build;
  /** The names of the parameters, if arguments may be given by name. */
  readonly names?: readonly string[];
  /** What it is instead when its first argument is BINARY. */
  readonly ofBinary?: Definition;
  /** Takes WITHIN GROUP. */
  readonly ordered?: boolean;
  /** Must not evaluate an argument that it does not need. */
  readonly lazy?: boolean;
}

/** Definitions by name; a key may hold several names with spaces between. */
export type Family = Readonly<Record<string, Definition>>;

export function scalar(signature: string, build: Build): Definition {
  return { role: 'scalar', signature, build };
}

/** A scalar function of one result type that needs only its arguments' SQL. */
export function simple(signature: string, type: SqlType, sql: (...args: string[]) => string): Definition {
  return scalar(signature, (_, ...args) => typed(`(${sql(...args.map((arg) => arg.sql))})`, type));
}

/** One that DuckDB has with the same meaning. */
export function native(signature: string, type: SqlType, name: string): Definition {
  return scalar(signature, (_, ...args) => typed(`${name}(${args.map((arg) => arg.sql).join(', ')})`, type));
}

type Coercion = (value: Typed, zone: string) => Typed | undefined;

function to(type: SqlType): Coercion {
  return (value, zone) => (isCoercible(value.type, type) ? cast(value, type, zone) : undefined);
}

function text(value: Typed, zone: string): Typed | undefined {
  if (value.type.kind === 'text' && value.type.collation) throw unsupported('collated text in string functions');
  return value.type.kind === 'text' ? value : to(types.TEXT)(value, zone);
}

function integer(value: Typed, zone: string): Typed | undefined {
  const number = asNumeric(value, zone);
  if (!number || /^-?\d{1,9}$/.test(number.constant ?? '')) return number && { ...number, sql: `(${number.constant})` };
  return typed(`CAST(${cast(number, types.INTEGER, zone).sql} AS BIGINT)`, types.INTEGER);
}

/** Functions that take an ARRAY or an OBJECT also take a VARIANT, and give NULL if it holds something else. */
function container(type: SqlType): Coercion {
  return (value, zone) => (value.type.kind === 'variant' ? value : to(type)(value, zone));
}

const COERCIONS: Readonly<Record<string, Coercion>> = {
  any: (value) => value,
  part: (value) => value,
  text,
  bytes: (value, zone) => (value.type.kind === 'binary' ? value : text(value, zone)),
  binary: to(types.BINARY),
  integer,
  numeric: asNumeric,
  /** What SUM and its like take. They read text as FLOAT, where arithmetic keeps five decimals. */
  amount: (value, zone) => (value.type.kind === 'text' ? cast(value, types.FLOAT, zone) : asNumeric(value, zone)),
  float: to(types.FLOAT),
  boolean: to(types.BOOLEAN),
  temporal: (value, zone) => (isTemporal(value.type) ? value : to(types.TIMESTAMP_NTZ)(value, zone)),
  variant: to(types.VARIANT),
  /** Any value, as a constructor stores it. */
  element: (value, zone) => cast(value, types.VARIANT, zone),
  array: container(types.ARRAY),
  object: container(types.OBJECT),
};

function parameters({ signature }: Definition): string[] {
  return signature.split(' ').filter(Boolean);
}

export function parameterAt(definition: Definition, index: number): string | undefined {
  const all = parameters(definition);
  return (all[index] ?? all.find((parameter) => parameter.endsWith('...')))?.replace(/\W+$/, '');
}

export function coerceArguments(name: string, definition: Definition, args: readonly Typed[], zone: string): Typed[] {
  const required = parameters(definition).filter((parameter) => /\w$/.test(parameter)).length;
  if (args.length < required) {
    throw compilationError(
      '000938',
      '22023',
      `not enough arguments for function [${name}], expected ${required}, got ${args.length}`,
    );
  }
  return args.map((arg, index) => {
    const coerce = COERCIONS[parameterAt(definition, index) ?? ''];
    if (!coerce)
      throw compilationError(
        '000939',
        '22023',
        `too many arguments for function [${name}] expected ${index}, got ${args.length}`,
      );
    const coerced = coerce(arg, zone);
    if (!coerced) throw invalidArguments(name, args);
    return coerced;
  });
}
