import { SnowflakeError } from '../../syntax/errors.js';
import * as types from '../../syntax/types.js';
import { cast } from '../convert/cast.js';
import {
  contentOf,
  definedOf,
  itemsOf,
  shownJson,
  jsonFromText,
  jsonText,
  parseJson,
  readAsJson,
  withoutJsonNull,
} from '../convert/variant.js';
import { NULL, numberLiteral, textLiteral } from '../literals.js';
import { raise } from '../runtime-errors.js';
import { constantOf, invalidArguments, type Typed, typed } from '../typed.js';
import { type Build, type Family, scalar, simple } from './definition.js';

const { ARRAY, OBJECT, TEXT, VARIANT } = types;
const PATH_STEP = /\[(\d+)\]|\['([^']*)'\]|\["([^"]*)"\]|[.:]?"([^"]*)"|[.:]?([^.:["]+)/gy;

function holds(json: string, kind: string): string {
  return `(json_type(${json}) = '${kind}')`;
}

/** A key as a JSON pointer, which unlike a JSON path gives no character a special meaning. */
function pointer(key: string): string {
  return `'/' || replace(replace(${key}, '~', '~0'), '/', '~1')`;
}

/** `value[step]`: an object's member by its key, or an array's element by its index. */
export function member(value: Typed, step: Typed): Typed {
  if (!types.isSemiStructured(value.type) && value.type.kind !== 'null') throw invalidArguments('GET', [value, step]);
  const json = value.type.kind === 'null' ? 'CAST(NULL AS JSON)' : value.sql;
  if (types.isNumeric(step.type)) {
    const negative = raise('100073', '22000', 'Invalid extraction path: the array index %s is negative', step.sql);
    const index = /^\d+$/.test(step.constant ?? '')
      ? step.constant
      : `CASE WHEN ${step.sql} < 0 THEN ${negative} ELSE CAST(${step.sql} AS BIGINT) END`;
    return typed(definedOf(`json_extract(${json}, '$[' || ${index} || ']')`), VARIANT);
  }
  if (/^\w+$/.test(step.constant ?? '')) return typed(`json_extract(${json}, '$."${step.constant}"')`, VARIANT);
  return typed(
    `CASE WHEN ${holds(json, 'OBJECT')} THEN json_extract(${json}, ${pointer(cast(step, TEXT, 'UTC').sql)}) END`,
    VARIANT,
  );
}

/** Follows a path such as `a.b[0]`. */
export function atPath(value: Typed, path: string): Typed {
  const steps = [...path.matchAll(PATH_STEP)];
  if (steps.map(([text]) => text).join('') !== path)
    throw new SnowflakeError('100073', '22000', `Invalid extraction path '${path}'`);
  return steps.reduce(
    (found, [, index, ...keys]) => member(found, index ? numberLiteral(index) : textLiteral(keys.join(''))),
    value,
  );
}

export function duplicateKey(key: string): string {
  return raise('100103', '22000', "Duplicate field key '%s'", key);
}

/** `"key":value`, or NULL if either is. */
export function memberText(key: string, json: string): string {
  // Most keys are plain literals, and DuckDB is slow to fold the general form.
  const plain = /^'(\w+)'$/.exec(key)?.[1];
  if (plain !== undefined) return `'"${plain}":' || ${jsonText(json)}`;
  return `${jsonText(`to_json(CAST(${key} AS VARCHAR))`)} || ':' || ${jsonText(json)}`;
}

function objectConstruct(keepsNulls: boolean): Build {
  return ({ name, zone }, ...args) => {
    const keys = args.filter((_, index) => index % 2 === 0);
    if (args.length % 2 === 1 || keys.some((key) => !['text', 'null', 'variant'].includes(key.type.kind)))
      throw invalidArguments(name, args);
    const twice = keys.find(
      ({ constant }, index) => constant !== undefined && keys.findIndex((key) => key.constant === constant) < index,
    );
    if (twice) return typed(`CAST(${duplicateKey(twice.sql)} AS JSON)`, OBJECT);
    const members = keys.map((key, index) => {
      const json = cast(args[2 * index + 1] ?? NULL, VARIANT, zone).sql;
      return memberText(cast(key, TEXT, zone).sql, keepsNulls ? `coalesce(${json}, 'null')` : json);
    });
    return typed(jsonFromText(`'{' || concat_ws(',', ${members.join(', ') || 'NULL'}) || '}'`), OBJECT);
  };
}

/** The members whose key passes a test, as text with commas between; NULL if there are none. */
function membersWhere(json: string, test: (key: string) => string): string {
  const all = `list_zip(json_keys(${json}), json_extract(${json}, '$.*'))`;
  const texts = `list_transform(list_filter(${all}, lambda pair: ${test('pair[1]')}), lambda pair: ${memberText('pair[1]', 'pair[2]')})`;
  return `nullif(array_to_string(${texts}, ','), '')`;
}

function rebuilt(json: string, ...members: string[]): string {
  return `CASE WHEN ${holds(json, 'OBJECT')} THEN ${jsonFromText(`'{' || concat_ws(',', ${members.join(', ')}) || '}'`)} END`;
}

function objectInsert(json: string, key: string, value: string, updates: string = 'false'): string {
  const result = rebuilt(
    json,
    membersWhere(json, (other) => `${other} IS DISTINCT FROM ${key}`),
    memberText(key, value),
  );
  return `CASE WHEN NOT ${updates} AND list_contains(json_keys(${json}), ${key}) THEN ${duplicateKey(key)} ELSE ${result} END`;
}

/** `d` lets the keys of an object repeat, and `s` does not. */
function keyRule(option?: Typed): string {
  return option && constantOf(option, 'a parameter of PARSE_JSON').endsWith('d') ? 'd' : 's';
}

/** An exact match comes first. */
function getIgnoreCase(json: string, key: string): string {
  const alike = `list_extract(list_filter(json_keys(${json}), lambda name: lower(name) = lower(${key})), -1)`;
  return `coalesce(${[key, alike].map((name) => member(typed(json, VARIANT), typed(name, TEXT)).sql).join(', ')})`;
}

/** The keys come one by one, or in an array. */
const objectPick: Build = ({ zone }, { sql }, ...keys) => {
  const listed = (key: Typed): string =>
    key.type.kind === 'array'
      ? `list_transform(${itemsOf(key.sql)}, lambda item: ${contentOf('item')})`
      : `[${cast(key, TEXT, zone).sql}]`;
  return typed(
    rebuilt(
      sql,
      membersWhere(sql, (key) => `list_contains(${keys.map(listed).join(' || ')}, ${key})`),
    ),
    OBJECT,
  );
};

export const SEMI_STRUCTURED_FUNCTIONS: Family = {
  PARSE_JSON: scalar('text text?', (_, text, option?: Typed) => parseJson(text, keyRule(option))),
  TRY_PARSE_JSON: scalar('text text?', (_, text, option?: Typed) =>
    typed(jsonFromText(readAsJson('TRY_PARSE_JSON', text.sql, keyRule(option))), VARIANT),
  ),
  CHECK_JSON: simple('text', TEXT, (text) => readAsJson('CHECK_JSON', text)),
  TO_JSON: simple('variant', TEXT, shownJson),
  GET: scalar('variant any', (_, value, step) => member(value, step)),
  GET_IGNORE_CASE: simple('variant text', VARIANT, getIgnoreCase),
  GET_PATH: scalar('variant text', (_, value, path) => atPath(value, constantOf(path, 'a path'))),
  JSON_EXTRACT_PATH_TEXT: scalar('text text', (_, text, path) =>
    typed(contentOf(atPath(parseJson(text), constantOf(path, 'a path')).sql), TEXT),
  ),
  OBJECT_CONSTRUCT: scalar('any...', objectConstruct(false)),
  OBJECT_CONSTRUCT_KEEP_NULL: scalar('any...', objectConstruct(true)),
  OBJECT_KEYS: simple(
    'object',
    ARRAY,
    (json) => `CASE WHEN ${holds(json, 'OBJECT')} THEN to_json(json_keys(${json})) END`,
  ),
  OBJECT_INSERT: simple('object text element boolean?', OBJECT, objectInsert),
  OBJECT_DELETE: simple('object text text...', OBJECT, (json, ...keys) =>
    rebuilt(
      json,
      membersWhere(json, (key) => `NOT list_contains([${keys.join(', ')}], ${key})`),
    ),
  ),
  OBJECT_PICK: scalar('object any any...', objectPick),
  STRIP_NULL_VALUE: simple('variant', VARIANT, withoutJsonNull),
};
