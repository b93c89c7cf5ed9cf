import { type SqlType, VARIANT } from '../../syntax/types.js';
import { raise } from '../runtime-errors.js';
import { type Typed, typed } from '../typed.js';

// Semi-structured values are stored as compact JSON with sorted keys, so that equal values have equal text.

export function jsonFromText(text: string): string {
  return `CAST(json_normalize(${text}) AS JSON)`;
}

export function jsonText(json: string): string {
  return `CAST(${json} AS VARCHAR)`;
}

/** A string without its quotes, any other value as JSON, and JSON null as NULL. */
export function contentOf(json: string): string {
  return `json_extract_string(${json}, '$')`;
}

export function isJsonNumber(json: string): string {
  return `(json_type(${json}) IN ('BIGINT', 'UBIGINT', 'DOUBLE'))`;
}

export function withoutJsonNull(json: string): string {
  return `CASE WHEN ${jsonText(json)} <> 'null' THEN ${json} END`;
}

/** The cast keeps the list's type when DuckDB sees that the array is a constant NULL. */
export function itemsOf(array: string): string {
  return `CAST(json_extract(${array}, '$[*]') AS JSON[])`;
}

/** An array as a DuckDB list, and NULL for any other value. */
export function elementsOf(json: string): string {
  return `CASE WHEN json_type(${json}) = 'ARRAY' THEN ${itemsOf(json)} END`;
}

export function failedCast(json: string, target: string): string {
  return raise('100071', '22000', `Failed to cast variant value %s to ${target}`, jsonText(withoutJsonNull(json)));
}

export function toContainer(json: string, type: SqlType): Typed {
  const kind = type.kind.toUpperCase();
  const otherwise = type.kind === 'array' ? `json_array(${json})` : failedCast(json, kind);
  return typed(
    `CASE WHEN json_type(${json}) = '${kind}' THEN ${json} WHEN json_type(${json}) <> 'NULL' THEN ${otherwise} END`,
    type,
  );
}

/** Snowflake also reads bare keys and single-quoted strings. */
function repaired(text: string): string {
  const doubleQuoted = `regexp_replace(${text}, '''([^''"]*)''', '"\\1"', 'g')`;
  return `regexp_replace(${doubleQuoted}, '([{,]\\s*)([A-Za-z_]\\w*)\\s*:', '\\1"\\2":', 'g')`;
}

export function isBlank(text: string): string {
  return `regexp_full_match(${text}, '\\s*')`;
}

/** The value that JSON text spells, or NULL. */
export function tryParseJson(text: string): Typed {
  const attempts = [text, repaired(text)].map((attempt) => `WHEN json_valid(${attempt}) THEN ${jsonFromText(attempt)}`);
  return typed(`CASE ${attempts.join(' ')} END`, VARIANT);
}

function isStrictJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function parseJson(text: Typed): Typed {
  if (text.constant !== undefined && isStrictJson(text.constant)) return typed(jsonFromText(text.sql), VARIANT);
  const failure = raise('100069', '22P02', 'Error parsing JSON: %s', `left(${text.sql}, 100)`);
  return typed(
    `coalesce(${tryParseJson(text.sql).sql}, CASE WHEN NOT ${isBlank(text.sql)} THEN ${failure} END)`,
    VARIANT,
  );
}
