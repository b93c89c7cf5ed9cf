export type NumberType = { readonly kind: 'number'; readonly precision: number; readonly scale: number };
export type TextType = { readonly kind: 'text'; readonly length: number; readonly collation?: string };
export type TimestampKind = 'timestamp_ntz' | 'timestamp_ltz' | 'timestamp_tz';
type PlainKind = 'float' | 'boolean' | 'binary' | 'date' | 'time' | TimestampKind | 'variant' | 'object' | 'array';

/** `null` is the type of a bare NULL, which fits any other. */
export type SqlType = NumberType | TextType | { readonly kind: PlainKind | 'null' };

export const MAX_PRECISION = 38;
export const DEFAULT_TEXT_LENGTH = 16_777_216;

export function numberType(precision: number = MAX_PRECISION, scale: number = 0): NumberType {
  return { kind: 'number', precision: Math.min(precision, MAX_PRECISION), scale };
}

export const INTEGER = numberType();
export const TEXT: TextType = { kind: 'text', length: DEFAULT_TEXT_LENGTH };
export const FLOAT: SqlType = { kind: 'float' };
export const BOOLEAN: SqlType = { kind: 'boolean' };
export const BINARY: SqlType = { kind: 'binary' };
export const DATE: SqlType = { kind: 'date' };
export const TIME: SqlType = { kind: 'time' };
export const TIMESTAMP_NTZ: SqlType = { kind: 'timestamp_ntz' };
export const TIMESTAMP_LTZ: SqlType = { kind: 'timestamp_ltz' };
export const TIMESTAMP_TZ: SqlType = { kind: 'timestamp_tz' };
export const VARIANT: SqlType = { kind: 'variant' };
export const OBJECT: SqlType = { kind: 'object' };
export const ARRAY: SqlType = { kind: 'array' };
export const NULL_TYPE: SqlType = { kind: 'null' };

export function isNumeric(type: SqlType): boolean {
  return type.kind === 'number' || type.kind === 'float';
}

export function isTimestamp(type: SqlType): boolean {
  return type.kind === 'timestamp_ntz' || type.kind === 'timestamp_ltz' || type.kind === 'timestamp_tz';
}

export function isSemiStructured(type: SqlType): boolean {
  return type.kind === 'variant' || type.kind === 'object' || type.kind === 'array';
}

/** The type as DESCRIBE and error messages spell it, such as `NUMBER(38,0)`. */
export function typeName(type: SqlType): string {
  if (type.kind === 'number') return `NUMBER(${type.precision},${type.scale})`;
  if (type.kind === 'text') return `VARCHAR(${type.length})`;
  const name = type.kind.toUpperCase();
  return isTimestamp(type) || type.kind === 'time' ? `${name}(9)` : name;
}
