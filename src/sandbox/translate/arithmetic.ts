import { unsupported } from '../syntax/errors.js';
import { FLOAT, isTimestamp, MAX_PRECISION, numberType, type SqlType } from '../syntax/types.js';
import { asNumeric } from './convert/coerce.js';
import { addTo, difference } from './calendar.js';
import { integerDigits, invalidArguments, scaleOf, stored, type Typed, typed } from './typed.js';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';

function inType(left: Typed, operator: string, right: Typed, type: SqlType): Typed {
  return typed(`(${stored(left.sql, type).sql} ${operator} ${stored(right.sql, type).sql})`, type);
}

function multiply(left: Typed, right: Typed): Typed {
  const [a, b] = [scaleOf(left.type), scaleOf(right.type)];
  const scale = Math.min(a + b, Math.max(a, b, 12));
  const digits = integerDigits(left.type) + integerDigits(right.type);
  const widened = [left, right].map((value) => stored(value.sql, numberType(digits + a + b, scaleOf(value.type))).sql);
  return stored(widened.join(' * '), numberType(digits + scale, scale));
}

/** The digits of a NUMBER as a whole number. */
function unscaled({ sql, type }: Typed): string {
  if (scaleOf(type) === 0) return `CAST(${sql} AS HUGEINT)`;
  const wide = stored(sql, numberType(MAX_PRECISION, scaleOf(type))).sql;
  return `CAST(replace(CAST(${wide} AS VARCHAR), '.', '') AS HUGEINT)`;
}

/** DuckDB divides decimals as doubles, so this divides whole numbers to one spare digit and rounds. */
function divide(left: Typed, right: Typed): Typed {
  const [a, b] = [scaleOf(left.type), scaleOf(right.type)];
  const scale = Math.max(a, Math.min(a + 6, 12));
  const quotient = `${unscaled(left)} * 1${'0'.repeat(scale + 1 - a + b)} // ${unscaled(right)}`;
  const type = numberType(integerDigits(left.type) + b + scale, scale);
  return stored(`CAST(${quotient} AS DECIMAL(38,0)) * 0.${'0'.repeat(scale)}1`, type);
}

/** A NUMBER divided by a whole number, cut off after some more decimals than it has. */
export function truncatedQuotient(left: Typed, count: Typed, more: number): Typed {
  const scale = Math.min(scaleOf(left.type) + more, MAX_PRECISION - 1);
  const quotient = `${unscaled(left)} * 1${'0'.repeat(scale - scaleOf(left.type))} // ${unscaled(count)}`;
  const type = numberType(integerDigits(left.type) + scale, scale);
  return stored(`CAST(${quotient} AS DECIMAL(38,0)) * 0.${'0'.repeat(scale - 1)}1`, type);
}

/** Arithmetic on two NUMBER or FLOAT values, with Snowflake's precision and scale. */
export function calculate(left: Typed, operator: ArithmeticOperator, right: Typed): Typed {
  if (left.type.kind === 'float' || right.type.kind === 'float') return inType(left, operator, right, FLOAT);
  if (operator === '*') return multiply(left, right);
  if (operator === '/') return divide(left, right);
  const scale = Math.max(scaleOf(left.type), scaleOf(right.type));
  const digits = Math.max(integerDigits(left.type), integerDigits(right.type)) + (operator === '%' ? 0 : 1);
  return inType(left, operator, right, numberType(digits + scale, scale));
}

function dateArithmetic(left: Typed, operator: ArithmeticOperator, right: Typed, zone: string): Typed | undefined {
  if (operator === '-' && left.type.kind === 'date' && right.type.kind === 'date')
    return difference('day', right, left, zone);
  if (operator === '-' && isTimestamp(left.type) && isTimestamp(right.type))
    throw unsupported('the INTERVAL that one timestamp minus another gives. DATEDIFF gives a number');
  const [date, days] = operator === '+' && right.type.kind === 'date' ? [right, left] : [left, right];
  if (date.type.kind !== 'date' || !['number', 'null'].includes(days.type.kind) || !'+-'.includes(operator))
    return undefined;
  return addTo(date, 'day', `(${operator}CAST(${days.sql} AS BIGINT))`, zone);
}

export function arithmetic(left: Typed, operator: ArithmeticOperator, right: Typed, zone: string): Typed {
  const [a, b] = [asNumeric(left, zone), asNumeric(right, zone)];
  const result = a && b ? calculate(a, operator, b) : dateArithmetic(left, operator, right, zone);
  if (!result) throw invalidArguments(operator, [left, right]);
  return result;
}
