import { unsupported } from '../../syntax/errors.js';
import { FLOAT, isSemiStructured, type SqlType } from '../../syntax/types.js';
import { integerDigits, sharing, type Typed, typed } from '../typed.js';
import { cast } from './cast.js';
import { commonTypeOf } from './coerce.js';
import { isJsonNumber, scalarOf, withPlainNumbers } from './variant.js';
import { instantOf } from './zones.js';

/** Equality needs less than order does, and keeps more values in their plain form. */
export type KeyUse = 'equality' | 'order';

const FOLDS: Readonly<Record<string, (text: string) => string>> = {
  ci: (text) => `lower(${text})`,
  lower: (text) => `lower(${text})`,
  upper: (text) => `upper(${text})`,
  ai: (text) => `strip_accents(${text})`,
  trim: (text) => `trim(${text}, ' ')`,
  ltrim: (text) => `ltrim(${text}, ' ')`,
  rtrim: (text) => `rtrim(${text}, ' ')`,
};
const WITHOUT_EFFECT = ['', 'utf8', 'bin', 'cs', 'as', 'ps'];
const LOCALE = /^[a-z]{2}(?:_\w+)?$/;

function collated(text: string, collation: string, use: KeyUse): string {
  const specifiers = collation.toLowerCase().split('-');
  const [first = ''] = specifiers;
  const locale =
    LOCALE.test(first) && !WITHOUT_EFFECT.includes(first) && !Object.hasOwn(FOLDS, first) ? first : undefined;
  // Other languages have accented letters that are letters of their own, and Turkish has two pairs of I.
  const isForeign =
    locale !== undefined && !locale.startsWith('en') && (specifiers.includes('ai') || /^(?:tr|az)/.test(locale));
  const folded = specifiers.slice(locale ? 1 : 0).reduce((sql, specifier) => {
    if (WITHOUT_EFFECT.includes(specifier)) return sql;
    if (isForeign || !Object.hasOwn(FOLDS, specifier)) throw unsupported(`the collation '${collation}'`);
    return FOLDS[specifier]?.(sql) ?? sql;
  }, text);
  return use === 'order' && locale ? `icu_sort_key(${folded}, '${locale.slice(0, 2)}')` : folded;
}

/** Booleans come first, then numbers, strings, objects, arrays and JSON null. */
function variantOrder({ sql, type }: Typed): Typed {
  const rank = `CASE CASE WHEN NOT ${isJsonNumber(sql)} THEN json_type(${sql}) END WHEN 'BOOLEAN' THEN 0 WHEN 'VARCHAR' THEN 2 WHEN 'OBJECT' THEN 3 WHEN 'ARRAY' THEN 4 WHEN 'NULL' THEN 5 ELSE 1 END`;
  const number = `CASE WHEN ${isJsonNumber(sql)} THEN CAST(${scalarOf(sql)} AS DOUBLE) ELSE 0 END`;
  const key = `struct_pack(r := ${rank}, n := ${number}, t := coalesce(${scalarOf(sql)}, ''))`;
  return typed(`CASE WHEN ${sql} IS NOT NULL THEN ${key} END`, type);
}

/** SQL that DuckDB compares as Snowflake compares the value. */
export function keyOf(value: Typed, use: KeyUse): string {
  const { type } = value;
  if (type.kind === 'timestamp_tz') return instantOf(value, 'UTC');
  if (type.kind === 'text' && type.collation) return collated(value.sql, type.collation, use);
  if (!isSemiStructured(type)) return value.sql;
  return use === 'order' ? sharing([value], variantOrder).sql : withPlainNumbers(value.sql);
}

/** A double holds every whole number of this many digits. */
const EXACT_DIGITS = 15;

/** A VARIANT keeps a whole number exactly, so the FLOAT in which it meets a long NUMBER is not enough to compare them. */
function needsAllDigits(values: readonly Typed[]): boolean {
  return (
    values.every(({ type }) => ['variant', 'number', 'null'].includes(type.kind)) &&
    values.some(({ type }) => type.kind === 'variant') &&
    values.some(({ type }) => type.kind === 'number' && integerDigits(type) > EXACT_DIGITS)
  );
}

/** The nearest double, and then the digits that it has lost. */
function withAllDigits(value: Typed, zone: string): Typed {
  const near = cast(value, FLOAT, zone).sql;
  const whole = `TRY_CAST(${value.type.kind === 'variant' ? scalarOf(value.sql) : value.sql} AS HUGEINT)`;
  const rest = `CASE WHEN abs(${near}) >= 1e${EXACT_DIGITS} THEN ${whole} - TRY_CAST(${near} AS HUGEINT) END`;
  return typed(`CASE WHEN ${near} IS NOT NULL THEN struct_pack(n := ${near}, r := coalesce(${rest}, 0)) END`, FLOAT);
}

/** The key of a value that meets others in `type`. */
function keyIn(value: Typed, type: SqlType, use: KeyUse, zone: string): string {
  // DuckDB compares exact numbers of any two types exactly.
  if (value.type.kind === 'number' && type.kind === 'number') return value.sql;
  return type.kind === 'timestamp_tz' && value.type.kind === 'timestamp_ltz'
    ? value.sql
    : keyOf(cast(value, type, zone), use);
}

export function comparable(
  values: readonly Typed[],
  use: KeyUse,
  zone: string,
  type: SqlType = commonTypeOf(values),
): string[] {
  if (needsAllDigits(values)) return values.map((value) => sharing([value], (own) => withAllDigits(own, zone)).sql);
  return values.map((value) => keyIn(value, type, use, zone));
}

export function compare(left: Typed, operator: string, right: Typed, zone: string): string {
  const use = ['<', '<=', '>', '>='].includes(operator) ? 'order' : 'equality';
  return `(${comparable([left, right], use, zone).join(` ${operator} `)})`;
}
