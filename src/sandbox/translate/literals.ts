import * as types from '../syntax/types.js';
import { cast } from './convert/cast.js';
import type { Environment, TypedValue } from './environment.js';
import { quote } from './storage.js';
import { stored, type Typed, typed } from './typed.js';
import { jsonFromText } from './convert/variant.js';

export const NULL: Typed = typed('NULL', types.NULL_TYPE);

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i;

export function isNumberText(text: string): boolean {
  return DECIMAL.test(text);
}

function floatLiteral(text: string): Typed {
  return { ...stored(quote(text), types.FLOAT), constant: text };
}

/** A number has the smallest NUMBER type that holds it, exponent or not, and is a FLOAT if none does. */
export function numberLiteral(text: string): Typed {
  const [, sign, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  if (sign === undefined || Math.abs(Number(exponent)) > 100) return floatLiteral(text);
  const point = whole.length + Number(exponent);
  const digits = '0'.repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, '') || '0';
  const after = digits.slice(Math.max(0, point)).replace(/0+$/, '');
  if (before.length + after.length > types.MAX_PRECISION) return floatLiteral(text);
  const constant = `${sign === '-' ? '-' : ''}${before}${after && `.${after}`}`;
  const type = types.numberType(before.length + after.length, after.length);
  if (type.precision > 18) return { ...stored(quote(constant), type), constant };
  return { sql: sign === '-' ? `(${constant})` : constant, type, constant };
}

export function textLiteral(text: string): Typed {
  return { sql: quote(text), type: { kind: 'text', length: Math.max(1, [...text].length) }, constant: text };
}

export function booleanLiteral(value: boolean): Typed {
  return { sql: String(value), type: types.BOOLEAN, constant: String(value) };
}

export function valueText({ type, value }: TypedValue): string | null {
  if (value === null) return null;
  return types.isSemiStructured(type) || typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function valueLiteral({ type, value }: TypedValue, zone: string): Typed {
  const text = valueText({ type, value });
  if (text === null) return type.kind === 'null' ? NULL : stored('NULL', type);
  if (types.isSemiStructured(type)) return typed(jsonFromText(quote(text)), type);
  if (type.kind === 'text') return { sql: quote(text), type, constant: text };
  if (type.kind === 'float') return floatLiteral(text);
  if (typeof value === 'boolean') return cast(booleanLiteral(value), type, zone);
  return cast(type.kind === 'number' ? numberLiteral(text) : textLiteral(text), type, zone);
}

export function literalSql(value: TypedValue, env: Environment): string {
  return stored(valueLiteral(value, env.timeZone).sql, value.type).sql;
}

/** Whole numbers are bound as NUMBER and others as FLOAT. */
export function bindValue(value: string | number | null): TypedValue {
  if (value === null) return { type: types.NULL_TYPE, value };
  if (typeof value === 'string') return { type: types.TEXT, value };
  return { type: Number.isSafeInteger(value) ? types.INTEGER : types.FLOAT, value };
}
