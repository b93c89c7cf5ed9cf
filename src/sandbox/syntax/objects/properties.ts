import { parseObjectName } from '../call.js';
import type { Cursor } from '../cursor.js';
import { compilationError, type SnowflakeError } from '../errors.js';

export type Reader<T> = (cursor: Cursor) => T;

/** How to read the value of each property that a kind of object has. */
export type Readers = Readonly<Record<string, Reader<unknown>>>;

export type Properties<R extends Readers> = { readonly [Name in keyof R]?: ReturnType<R[Name]> };

export type PropertyChange<R extends Readers> =
  | { readonly kind: 'set'; readonly properties: Properties<R> }
  | { readonly kind: 'unset'; readonly names: readonly string[] };

export const text: Reader<string> = (cursor) => cursor.string();

export const integer: Reader<number> = (cursor) => cursor.integer();

export const boolean: Reader<boolean> = (cursor) => oneOf('TRUE', 'FALSE')(cursor) === 'TRUE';

export const texts: Reader<string[]> = (cursor) =>
  cursor.parenthesized(() => (cursor.at(')') ? [] : cursor.list(text)));

/** A warehouse or an integration: a name, a string that holds one, or IDENTIFIER('...'). */
export const accountName: Reader<string> = (cursor) => {
  if (cursor.peek().kind === 'string') return cursor.string().toUpperCase();
  const name = parseObjectName(cursor);
  if (name.kind === 'name') return name.parts.join('.');
  if (name.value.kind !== 'string') throw cursor.unexpected();
  return name.value.value.toUpperCase();
};

/** A keyword, with or without single quotes. */
export function oneOf<T extends string>(...choices: readonly T[]): Reader<T> {
  return (cursor) => {
    const choice = choices.find((each) => each === cursor.peek().value.toUpperCase());
    if (choice === undefined) throw cursor.unexpected();
    cursor.next();
    return choice;
  };
}

export function invalidValue(property: string, value: string | number): SnowflakeError {
  return compilationError('001008', '22023', `invalid value [${value}] for parameter '${property}'`);
}

export function invalidProperty(property: string, owner: string): SnowflakeError {
  return compilationError('001420', '22023', `invalid property '${property}' for '${owner}'`);
}

export function missingProperty(property: string): SnowflakeError {
  return compilationError('002029', '42601', `Missing option(s): [${property}]`);
}

/** Any number of `NAME = value`, with or without commas. */
export function parseProperties<R extends Readers>(cursor: Cursor, readers: R, owner: string): Properties<R> {
  const properties: Record<string, unknown> = {};
  while (cursor.peek().kind === 'word' && cursor.keyword(1) === '=') {
    const name = cursor.next().value;
    const read = readers[name];
    if (read === undefined) throw invalidProperty(name, owner);
    if (name in properties) throw compilationError('001421', '22023', `duplicate property '${name}'`);
    cursor.expect('=');
    properties[name] = read(cursor);
    if (cursor.at(',') && cursor.keyword(2) === '=') cursor.next();
  }
  return properties as Properties<R>;
}

/** `SET NAME = value ...` or `UNSET NAME, ...`. */
export function parsePropertyChange<R extends Readers>(cursor: Cursor, readers: R, owner: string): PropertyChange<R> {
  if (cursor.accept('UNSET')) {
    const names = cursor.list(() => cursor.identifier());
    const unknown = names.find((name) => !(name in readers));
    if (unknown !== undefined) throw invalidProperty(unknown, owner);
    return { kind: 'unset', names };
  }
  cursor.expect('SET');
  if (cursor.keyword(1) !== '=') throw cursor.unexpected();
  return { kind: 'set', properties: parseProperties(cursor, readers, owner) };
}

export function applyChange<R extends Readers>(properties: Properties<R>, change: PropertyChange<R>): Properties<R> {
  if (change.kind === 'set') return { ...properties, ...change.properties };
  const kept = Object.entries(properties).filter(([name]) => !change.names.includes(name));
  return Object.fromEntries(kept) as Properties<R>;
}
