import { unsupported } from '../../syntax/errors.js';
import { FLOAT, INTEGER, MAX_PRECISION, numberType, TEXT } from '../../syntax/types.js';
import { calculate } from '../arithmetic.js';
import { numberLiteral } from '../literals.js';
import { constantOf, integerDigits, scaleOf, stored, type Typed, typed } from '../typed.js';
import { type Definition, type Family, native, scalar, simple } from './definition.js';

type Rounding = 'round' | 'ceil' | 'floor' | 'trunc' | 'half_to_even';

function power(digits: number): string {
  return digits >= 0 ? `1${'0'.repeat(digits)}` : `0.${'0'.repeat(-digits - 1)}1`;
}

function toWhole(sql: string, rounding: Rounding): string {
  if (rounding !== 'half_to_even') return `${rounding}(${sql})`;
  return `CASE WHEN abs(${sql} - trunc(${sql})) = 0.5 THEN 2 * round(${sql} * 0.5) ELSE round(${sql}) END`;
}

export function roundTo(value: Typed, rounding: Rounding, scale?: Typed): Typed {
  if (value.type.kind === 'float') {
    const factor = `pow(10, ${scale?.sql ?? 0})`;
    return typed(
      scale ? `(${toWhole(`${value.sql} * ${factor}`, rounding)} / ${factor})` : toWhole(value.sql, rounding),
      FLOAT,
    );
  }
  if (scale && scale.constant === undefined) return roundToEach(value, rounding, scale);
  const digits = scale ? Math.max(-MAX_PRECISION + 1, Number(constantOf(scale, 'a rounding scale'))) : 0;
  if (digits >= scaleOf(value.type)) return value;
  const kept = Math.max(digits, 0);
  const wide = stored(value.sql, numberType(MAX_PRECISION, scaleOf(value.type))).sql;
  // DuckDB's own need no room for a product, which a long scale would not leave.
  const rounded =
    rounding === 'round' || rounding === 'trunc'
      ? `${rounding}(${wide}, ${digits})`
      : `${toWhole(`(${wide} * ${power(digits)})`, rounding)} * ${power(-digits)}`;
  return stored(rounded, numberType(integerDigits(value.type) + 1 + kept, kept));
}

/** With a scale that varies from row to row, the result keeps the scale of the value. */
function roundToEach(value: Typed, rounding: Rounding, scale: Typed): Typed {
  const [whole, own] = [
    Math.min(integerDigits(value.type) + 1, MAX_PRECISION - scaleOf(value.type) - 1),
    scaleOf(value.type),
  ];
  const type = numberType(integerDigits(value.type) + 1 + own, own);
  const branches = Array.from({ length: whole + own }, (_, index) => index - whole).map(
    (digits) =>
      `WHEN ${scale.sql} <= ${digits} THEN ${stored(roundTo(value, rounding, numberLiteral(String(digits))).sql, type).sql}`,
  );
  return typed(
    `CASE ${branches.join(' ')} WHEN ${scale.sql} IS NOT NULL THEN ${stored(value.sql, type).sql} END`,
    type,
  );
}

function rounding(name: Rounding): Definition {
  return scalar('numeric integer?', (_, value, scale?: Typed) => roundTo(value, name, scale));
}

function divideOrZero(isZero: (divisor: string) => string): Definition {
  return scalar('numeric numeric', (_, dividend, divisor) => {
    const { sql, type } = calculate(dividend, '/', divisor);
    return stored(`CASE WHEN ${dividend.sql} IS NOT NULL AND ${isZero(divisor.sql)} THEN 0 ELSE ${sql} END`, type);
  });
}

/** After its largest value, a signed sequence goes on from its smallest and another from 0. */
function sequence(bits: number): Definition {
  const half = 2 ** (bits - 1);
  return simple('integer?', numberType(5), (signed = '0') => {
    return `(row_number() OVER () - 1 + ${signed} * ${half}) % ((1 + ${signed}) * ${half}) - ${signed} * ${half}`;
  });
}

const ALPHANUMERIC = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const SAME_IN_DUCKDB =
  'SQRT CBRT EXP LN SIN COS TAN ASIN ACOS ATAN SINH COSH TANH ASINH ACOSH ATANH COT DEGREES RADIANS'.split(' ');

export const NUMERIC_FUNCTIONS: Family = {
  ...Object.fromEntries(SAME_IN_DUCKDB.map((name) => [name, native('float', FLOAT, name)])),
  ABS: scalar('numeric', (_, { sql, type }) => typed(`abs(${sql})`, type)),
  SIGN: simple('numeric', numberType(2), (value) => `CAST(sign(${value}) AS INTEGER)`),
  ROUND: {
    names: ['EXPR', 'SCALE', 'ROUNDING_MODE'],
    ...scalar('numeric integer? text?', (_, value, scale?: Typed, mode?: Typed) => {
      const name = mode ? constantOf(mode, 'a rounding mode').toLowerCase() : 'half_away_from_zero';
      if (name !== 'half_to_even' && name !== 'half_away_from_zero') throw unsupported(`the rounding mode '${name}'`);
      return roundTo(value, name === 'half_to_even' ? name : 'round', scale);
    }),
  },
  CEIL: rounding('ceil'),
  FLOOR: rounding('floor'),
  MOD: scalar('numeric numeric', (_, a, b) => calculate(a, '%', b)),
  DIV0: divideOrZero((divisor) => `${divisor} = 0`),
  DIV0NULL: divideOrZero((divisor) => `coalesce(${divisor}, 0) = 0`),
  'POWER POW': native('float float', FLOAT, 'pow'),
  SQUARE: simple('float', FLOAT, (value) => `pow(${value}, 2)`),
  LOG: native('float float', FLOAT, 'log'),
  ATAN2: native('float float', FLOAT, 'atan2'),
  PI: native('', FLOAT, 'pi'),
  HAVERSINE: simple('float float float float', FLOAT, (lat1, lon1, lat2, lon2) => {
    const half = (a: string, b: string): string => `pow(sin(radians(${b} - ${a}) / 2), 2)`;
    return `12742 * asin(sqrt(${half(lat1, lat2)} + cos(radians(${lat1})) * cos(radians(${lat2})) * ${half(lon1, lon2)}))`;
  }),
  WIDTH_BUCKET: simple('float float float integer', INTEGER, (value, low, high, count) => {
    const bucket = `CAST(floor((${value} - ${low}) * ${count} / (${high} - ${low})) AS BIGINT) + 1`;
    return `CASE WHEN ${value} < ${low} THEN 0 WHEN ${value} >= ${high} THEN ${count} + 1 ELSE ${bucket} END`;
  }),
  RANDOM: simple('integer?', numberType(19), () => 'CAST((random() - 0.5) * 1.8e19 AS BIGINT)'),
  UNIFORM: scalar('numeric numeric integer', (_, low, high, generator) => {
    const share = `(hash(${generator.sql}) / 18446744073709551616.0)`;
    const isWhole = [low, high].every(({ type }) => type.kind === 'number' && type.scale === 0);
    if (isWhole) return stored(`${low.sql} + floor(${share} * (${high.sql} - ${low.sql} + 1))`, INTEGER);
    return stored(`${low.sql} + ${share} * (${high.sql} - ${low.sql})`, FLOAT);
  }),
  NORMAL: simple('float float integer', FLOAT, (mean, deviation, generator) => {
    const share = (salt: number): string => `((hash(${generator}, ${salt}) + 0.5) / 18446744073709551616.0)`;
    return `${mean} + ${deviation} * sqrt(-2 * ln(${share(1)})) * cos(2 * pi() * ${share(2)})`;
  }),
  RANDSTR: simple('integer integer', TEXT, (length, generator) => {
    const letter = `substring('${ALPHANUMERIC}', CAST(hash(hash(${generator}) // 2 + place) % ${ALPHANUMERIC.length} AS INTEGER) + 1, 1)`;
    return `array_to_string(list_transform(range(${length}), lambda place: ${letter}), '')`;
  }),
  FACTORIAL: simple('integer', numberType(37), (count) => `factorial(CAST(${count} AS INTEGER))`),
  REGR_VALX: simple('float float', FLOAT, (y, x) => `CASE WHEN ${y} IS NOT NULL THEN ${x} END`),
  REGR_VALY: simple('float float', FLOAT, (y, x) => `CASE WHEN ${x} IS NOT NULL THEN ${y} END`),
  SEQ1: sequence(8),
  SEQ2: sequence(16),
  'SEQ4 SEQ8': simple('integer?', numberType(19), () => 'row_number() OVER () - 1'),
};
