import { readJson } from '../../engine/programs/json.js';
import { type SqlType, VARIANT } from '../../syntax/types.js';
import { hosted } from '../hosted.js';
import { raise } from '../runtime-errors.js';
import { quote } from '../storage.js';
import { type Typed, typed } from '../typed.js';

// Semi-structured values are stored as compact JSON with sorted keys, so that equal values have equal text.
// A value of a type that JSON lacks is a string that starts with its type's mark, which is a Unicode noncharacter.
export const MARKS = {
  float: '\uFDE0',
  date: '\uFDE1',
  time: '\uFDE2',
  timestamp_ntz: '\uFDE3',
  timestamp_ltz: '\uFDE4',
  timestamp_tz: '\uFDE5',
  binary: '\uFDE6',
} as const;

/** Stands before the digits of a time that are kept, and not shown. */
export const UNSHOWN = '\uFDE7';

const ALL_MARKS = Object.values(MARKS).join('');

/** What showing a value takes out. A double loses its quotes too, and is the first group. */
export const MARKED = `"${MARKS.float}([^"]*)"|[${ALL_MARKS}]|${UNSHOWN}[.0-9]*`;

/** SQL NULL as an element of an array, which Snowflake shows as `undefined`. */
export const UNDEFINED = `CAST('"${MARKS.float}undefined"' AS JSON)`;

export function asElement(json: string): string {
  return `coalesce(${json}, ${UNDEFINED})`;
}

/** Not json_array or to_json, which bind their arguments twice: DuckDB then plans a kept query anew on each run. */
export function arrayOf(elements: readonly string[]): string {
  return jsonFromText(`'[' || concat_ws(',', ${elements.map(jsonText).join(', ') || 'NULL'}) || ']'`);
}

/** A list of elements without those that are SQL NULL. */
export function definedIn(list: string): string {
  return `list_filter(${list}, lambda item: item <> ${UNDEFINED})`;
}

/** An element of an array as a value. */
export function definedOf(element: string): string {
  return `nullif(${element}, ${UNDEFINED})`;
}

export function jsonFromText(text: string): string {
  return `CAST(json_normalize(${text}) AS JSON)`;
}

export function jsonText(json: string): string {
  return `CAST(${json} AS VARCHAR)`;
}

/** The text that TO_JSON gives. */
export function shownJson(json: string): string {
  return `regexp_replace(${json}, '${MARKED}', '\\1', 'g')`;
}

/** JSON in which a double and the decimal that equals it have the same text. */
export function withPlainNumbers(json: string): string {
  return `CAST(regexp_replace(${json}, '"${MARKS.float}(-?[0-9][^"]*)"', '\\1', 'g') AS JSON)`;
}

/** The text of a number, boolean, date or time, with all its digits. */
export function scalarOf(json: string, hasTime: boolean = false): string {
  const text = `ltrim(json_extract_string(${json}, '$'), '${ALL_MARKS}')`;
  return hasTime ? `replace(${text}, '${UNSHOWN}', '')` : text;
}

/** A string without its quotes, any other value as JSON, and JSON null as NULL. */
export function contentOf(json: string): string {
  return shownJson(`json_extract_string(${json}, '$')`);
}

export function isJsonNumber(json: string): string {
  return `(json_type(${json}) IN ('BIGINT', 'UBIGINT', 'DOUBLE') OR starts_with(${json}, '"${MARKS.float}'))`;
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
  return raise('100071', '22000', `Failed to cast variant value %s to ${target}`, shownJson(withoutJsonNull(json)));
}

export function toContainer(json: string, type: SqlType): Typed {
  const kind = type.kind.toUpperCase();
  const otherwise = type.kind === 'array' ? arrayOf([json]) : failedCast(json, kind);
  return typed(
    `CASE WHEN json_type(${json}) = '${kind}' THEN ${json} WHEN json_type(${json}) <> 'NULL' THEN ${otherwise} END`,
    type,
  );
}

/** What DuckDB would read otherwise than Snowflake: a double, a whole number with decimals, or a comma at the end. */
const NOT_PLAIN = String.raw`(?:^|[\[:,])\s*-?(?:[\d.]+[eE][+-]?\d+|\d+\.0+|[nN][aA][nN]|[iI][nN][fF]\w*)\s*(?:$|[,\]}])|,\s*[\]}]`;
const NOT_PLAIN_PATTERN = new RegExp(NOT_PLAIN);
const KEY = String.raw`"((?:[^"\\]|\\.)*)"\s*:`;

/** What one of the three functions that read JSON gives. The result of the two that parse is still to be sorted. */
export function readAsJson(
  caller: 'PARSE_JSON' | 'TRY_PARSE_JSON' | 'CHECK_JSON',
  text: string,
  keys: string = 's',
): string {
  const isPlain = [`json_valid(${text})`, `NOT regexp_matches(${text}, '${NOT_PLAIN}')`];
  // DuckDB is far quicker, but lets a key repeat. So it gets only text in which no key occurs twice, at any depth.
  const names = `regexp_extract_all(${text}, '${KEY}', 1)`;
  isPlain.push(`list_unique(${names}) = len(${names})`);
  const read = hosted('readJson', text, quote(MARKS.float), quote(keys), quote(caller));
  return `CASE WHEN ${isPlain.join(' AND ')} THEN ${caller === 'CHECK_JSON' ? 'NULL' : text} ELSE ${read} END`;
}

/** JSON.parse drops a repeated key, and its colon with it. */
function isStrictJson(text: string): boolean {
  const colons = (json: string): number => json.split(':').length;
  try {
    return colons(JSON.stringify(JSON.parse(text))) === colons(text);
  } catch {
    return false;
  }
}

export function parseJson({ sql, constant }: Typed, keys: string = 's'): Typed {
  if (constant !== undefined) {
    const isPlain = keys === 's' && !NOT_PLAIN_PATTERN.test(constant) && isStrictJson(constant);
    const json = isPlain ? constant : readJson(constant, MARKS.float, keys, 'TRY_PARSE_JSON');
    if (json !== null) return { ...typed(jsonFromText(quote(json)), VARIANT), isStrictJson: isPlain };
  }
  return typed(jsonFromText(readAsJson('PARSE_JSON', sql, keys)), VARIANT);
}
