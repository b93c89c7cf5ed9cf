import { compilationError } from '../../syntax/errors.js';
import * as types from '../../syntax/types.js';
import type { SqlType } from '../../syntax/types.js';
import { isNumberText, numberLiteral } from '../literals.js';
import { integerDigits, scaleOf, type Typed } from '../typed.js';
import { cast, isTemporal } from './cast.js';

const TEXT_AS_NUMBER = types.numberType(18, 5);

/** Whether Snowflake converts one type to the other without being asked. */
export function isCoercible(from: SqlType, to: SqlType): boolean {
  if (from.kind === to.kind || from.kind === 'null') return true;
  if (from.kind === 'variant') return to.kind !== 'binary';
  if (to.kind === 'variant') return types.isSemiStructured(from) || types.isNumeric(from) || from.kind === 'boolean';
  if ([from, to].some((type) => types.isSemiStructured(type) || type.kind === 'binary')) return false;
  if (from.kind === 'text' || to.kind === 'text') return true;
  if (from.kind === 'number' && types.isTimestamp(to)) return true;
  if (types.isNumeric(from)) return types.isNumeric(to) || to.kind === 'boolean';
  if (types.isTimestamp(from)) return isTemporal(to);
  return from.kind === 'date' && types.isTimestamp(to);
}

/** A NUMBER or a FLOAT, or undefined if the value cannot be used as one. */
export function asNumeric(value: Typed, zone: string): Typed | undefined {
  switch (value.type.kind) {
    case 'number':
    case 'float':
      return value;
    case 'null':
      return cast(value, types.numberType(1), zone);
    case 'variant':
      return cast(value, types.FLOAT, zone);
    case 'text':
      return isNumberText(value.constant ?? '')
        ? numberLiteral(value.constant ?? '')
        : cast(value, TEXT_AS_NUMBER, zone);
    default:
      return undefined;
  }
}

/** Of two kinds that meet, the later wins. */
const PRECEDENCE: readonly SqlType['kind'][] = [
  'null',
  'variant',
  'text',
  'number',
  'float',
  'boolean',
  'date',
  'time',
  'timestamp_ntz',
  'timestamp_ltz',
  'timestamp_tz',
  'binary',
  'array',
  'object',
];

function widestNumber(a: SqlType, b: SqlType): SqlType {
  const scale = Math.max(scaleOf(a), scaleOf(b));
  return types.numberType(Math.max(integerDigits(a), integerDigits(b)) + scale, scale);
}

function commonOfTwo(a: SqlType, b: SqlType): SqlType {
  const [low, high] = PRECEDENCE.indexOf(a.kind) <= PRECEDENCE.indexOf(b.kind) ? [a, b] : [b, a];
  if (low.kind === 'text' && high.kind === 'text') {
    return { kind: 'text', length: Math.max(low.length, high.length), collation: low.collation ?? high.collation };
  }
  if (low.kind === 'variant' && high.kind === 'text') return types.TEXT;
  if (low.kind === 'variant' && high.kind === 'number') return types.FLOAT;
  if (low.kind === 'variant' && types.isSemiStructured(high)) return low;
  if (high.kind === 'number') return widestNumber(low.kind === 'text' ? TEXT_AS_NUMBER : low, high);
  if (isCoercible(low, high)) return high;
  const detail = `Can not convert parameter of type [${types.typeName(b)}] into expected type [${types.typeName(a)}]`;
  throw compilationError('001038', '22023', detail);
}

export function commonType(all: readonly SqlType[]): SqlType {
  return all.reduce(commonOfTwo, types.NULL_TYPE);
}

/** The type that the values meet in. Among numbers, a string such as '1.5' counts as the number it spells. */
export function commonTypeOf(values: readonly Typed[]): SqlType {
  const hasNumber = values.some((value) => value.type.kind === 'number');
  const spellsNumber = ({ type, constant = '' }: Typed): boolean => type.kind === 'text' && isNumberText(constant);
  return commonType(
    values.map((value) => (hasNumber && spellsNumber(value) ? numberLiteral(value.constant ?? '') : value).type),
  );
}

/** The values in their common type, as the branches of a CASE are. */
export function unify(values: readonly Typed[], zone: string): { type: SqlType; values: Typed[] } {
  const type = commonTypeOf(values);
  return { type, values: values.map((value) => cast(value, type, zone)) };
}

export function asPredicate(value: Typed, zone: string): string {
  if (['boolean', 'null', 'variant'].includes(value.type.kind)) return cast(value, types.BOOLEAN, zone).sql;
  throw compilationError('001039', '22000', `Invalid data type [${types.typeName(value.type)}] for predicate`);
}
