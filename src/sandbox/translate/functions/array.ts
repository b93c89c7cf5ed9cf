import { ARRAY, BOOLEAN, OBJECT, TEXT, VARIANT } from '../../syntax/types.js';
import { keyOf } from '../convert/keys.js';
import {
  arrayOf,
  asElement,
  contentOf,
  definedIn,
  definedOf,
  elementsOf,
  itemsOf,
  jsonFromText,
  jsonText,
  UNDEFINED,
  withPlainNumbers,
} from '../convert/variant.js';
import { raise } from '../runtime-errors.js';
import { typed } from '../typed.js';
import { type Definition, type Family, simple } from './definition.js';
import { memberText } from './semi-structured.js';
import { LENGTH } from './string.js';

/** A list's elements, smallest first. */
function sorted(list: string): string {
  const keyed = `list_transform(${list}, lambda item: struct_pack(k := ${keyOf(typed('item', VARIANT), 'order')}, v := item))`;
  return `list_transform(list_sort(${keyed}), lambda entry: entry['v'])`;
}

/** Without SQL NULL and JSON null. */
function present(list: string): string {
  return `list_filter(${list}, lambda item: ${jsonText('item')} <> 'null' AND item <> ${UNDEFINED})`;
}

/** An array's elements in the form in which equal values have equal text. */
function keysOf(array: string): string {
  return elementsOf(withPlainNumbers(array));
}

/** How often the element `item` is among some keys. */
function occurrences(keys: string): string {
  return `len(list_filter(${keys}, lambda other: other = ${withPlainNumbers('item')}))`;
}

/** Arrays are multisets: an element stays or goes by how many like it come before it. */
function matched(operator: '>' | '<='): Definition {
  return simple('array array', ARRAY, (array, other) => {
    const test = `${occurrences(`list_slice(${keysOf(array)}, 1, place)`)} ${operator} ${occurrences(keysOf(other))}`;
    return `CASE WHEN json_type(${other}) = 'ARRAY' THEN to_json(list_filter(${elementsOf(array)}, lambda item, place: ${test})) END`;
  });
}

function sort(array: string, ascending: string = 'true', nullsFirst: string = `NOT ${ascending}`): string {
  const part = (test: string): string => `list_filter(${elementsOf(array)}, lambda item: item ${test} ${UNDEFINED})`;
  const values = `CASE ${ascending} WHEN true THEN ${sorted(part('<>'))} WHEN false THEN list_reverse(${sorted(part('<>'))}) END`;
  return `to_json(CASE ${nullsFirst} WHEN true THEN ${part('=')} || ${values} WHEN false THEN ${values} || ${part('=')} END)`;
}

/** A position beyond either end leaves a gap of missing elements. */
function insert(list: string, position: string, value: string): string {
  const at = `CASE WHEN ${position} < 0 THEN len(${list}) + ${position} ELSE ${position} END`;
  const gap = (length: string): string => `list_transform(range(${length}), lambda hole: ${UNDEFINED})`;
  const [before, after] = [
    `list_slice(${list}, 1, greatest(${at}, 0))`,
    `list_slice(${list}, greatest(${at}, 0) + 1, len(${list}))`,
  ];
  return `(${before} || ${gap(`${at} - len(${list})`)} || [${asElement(value)}] || ${gap(`-(${at})`)} || ${after})`;
}

function flatten(list: string): string {
  const failure = raise('100107', '22000', "Not an array: 'Input argument to ARRAY_FLATTEN is not an array of arrays'");
  const inner = `list_transform(${list}, lambda item: coalesce(${elementsOf('item')}, ${failure}))`;
  return `CASE WHEN len(${present(list)}) = len(${list}) THEN flatten(${inner}) END`;
}

function zip(...arrays: string[]): string {
  const lists = arrays.map(elementsOf);
  const longest = `greatest(${lists.map((list) => `len(${list})`).join(', ')})`;
  const members = lists.map((list, at) => `'$${at + 1}', ${definedOf(`list_extract(${list}, place)`)}`);
  const zipped = `to_json(list_transform(range(1, ${longest} + 1), lambda place: json_object(${members.join(', ')})))`;
  const isMissing = lists.map((list) => `${list} IS NULL`).join(' OR ');
  return `CASE WHEN ${isMissing} THEN NULL WHEN ${longest} = 0 THEN CAST('[{}]' AS JSON) ELSE ${jsonFromText(zipped)} END`;
}

function toObject(keys: string, values: string): string {
  const [names, items] = [elementsOf(keys), elementsOf(values)];
  const notText = raise('215002', '22000', 'Key supplied for ARRAYS_TO_OBJECT does not have string type');
  const key = `CASE WHEN json_type(${definedOf('pair[1]')}) NOT IN ('VARCHAR', 'NULL') THEN ${notText} ELSE ${contentOf(definedOf('pair[1]'))} END`;
  const members = `list_transform(list_zip(${names}, ${items}), lambda pair: ${memberText(key, `coalesce(${definedOf('pair[2]')}, 'null')`)})`;
  const uneven = raise('215001', '22000', 'Key array and value array had unequal lengths in ARRAYS_TO_OBJECT');
  const object = jsonFromText(`'{' || coalesce(array_to_string(${members}, ','), '') || '}'`);
  return `CASE WHEN len(${names}) <> len(${items}) THEN ${uneven} WHEN len(${names}) = len(${items}) THEN ${object} END`;
}

/** A function of an array and other arguments that makes a DuckDB list, and is NULL for anything but an array. */
function reshaping(signature: string, list: (elements: string, ...args: string[]) => string): Definition {
  return simple(
    signature,
    ARRAY,
    (array, ...args) => `CASE WHEN json_type(${array}) = 'ARRAY' THEN to_json(${list(itemsOf(array), ...args)}) END`,
  );
}

function slice(list: string, from: string, to: string): string {
  const offset = (index: string): string =>
    `CASE WHEN ${index} < 0 THEN greatest(len(${list}) + ${index}, 0) ELSE ${index} END`;
  return `list_slice(${list}, ${offset(from)} + 1, ${offset(to)})`;
}

export const ARRAY_FUNCTIONS: Family = {
  ARRAY_CONSTRUCT: simple('element...', ARRAY, (...items) => arrayOf(items.map(asElement))),
  ARRAY_CONSTRUCT_COMPACT: simple(
    'element...',
    ARRAY,
    (...items) => `to_json(list_filter([${items.join(', ')}], lambda item: item IS NOT NULL))`,
  ),
  ARRAY_SIZE: simple('array', LENGTH, (array) => `len(${elementsOf(array)})`),
  ARRAY_CONTAINS: simple('variant array', BOOLEAN, (value, array) => {
    return `CASE WHEN ${value} IS NULL THEN (list_contains(${elementsOf(array)}, ${UNDEFINED}) OR NULL) ELSE list_contains(${keysOf(array)}, ${withPlainNumbers(value)}) END`;
  }),
  ARRAY_POSITION: simple(
    'variant array',
    LENGTH,
    (value, array) => `list_position(${keysOf(array)}, ${withPlainNumbers(asElement(value))}) - 1`,
  ),
  ARRAYS_OVERLAP: simple('array array', BOOLEAN, (a, b) => `list_has_any(${keysOf(a)}, ${keysOf(b)})`),
  ARRAY_TO_STRING: simple('array text', TEXT, (array, separator) => {
    const joined = `array_to_string(list_transform(${elementsOf(array)}, lambda item: coalesce(${contentOf(definedOf('item'))}, '')), chr(64976))`;
    return `replace(${joined}, chr(64976), ${separator})`;
  }),
  ARRAY_APPEND: reshaping('array element', (list, value) => `list_append(${list}, ${asElement(value)})`),
  ARRAY_PREPEND: reshaping('array element', (list, value) => `list_prepend(${asElement(value)}, ${list})`),
  ARRAY_CAT: reshaping('array array', (list, other) => `(${list} || ${elementsOf(other)})`),
  ARRAY_COMPACT: reshaping('array', present),
  ARRAY_DISTINCT: simple(
    'array',
    ARRAY,
    (array) =>
      `to_json(list_filter(${elementsOf(array)}, lambda item, place: list_position(${keysOf(array)}, ${withPlainNumbers('item')}) = place))`,
  ),
  ARRAY_SLICE: reshaping('array integer integer', slice),
  ARRAY_SORT: simple('array boolean? boolean?', ARRAY, sort),
  ARRAY_EXCEPT: matched('>'),
  ARRAY_INTERSECTION: matched('<='),
  ARRAY_FLATTEN: reshaping('array', flatten),
  ARRAY_INSERT: reshaping('array integer element', insert),
  ARRAY_REMOVE: reshaping(
    'array variant',
    (list, value) =>
      `CASE WHEN ${value} IS NOT NULL THEN list_filter(${list}, lambda item: ${withPlainNumbers('item')} <> ${withPlainNumbers(value)}) END`,
  ),
  ARRAY_REMOVE_AT: reshaping(
    'array integer',
    (list, at) =>
      `CASE WHEN ${at} IS NOT NULL THEN list_filter(${list}, lambda item, place: place - 1 NOT IN (${at}, len(${list}) + CASE WHEN ${at} < 0 THEN ${at} ELSE 0 END)) END`,
  ),
  ARRAY_REVERSE: reshaping('array', (list) => `list_reverse(${list})`),
  ARRAY_REPEAT: simple(
    'element integer',
    ARRAY,
    (value, count) => `to_json(list_transform(range(${count}), lambda place: ${asElement(value)}))`,
  ),
  ARRAYS_ZIP: simple('array array...', ARRAY, zip),
  ARRAYS_TO_OBJECT: simple('array array', OBJECT, toObject),
  ARRAY_MIN: simple('array', VARIANT, (array) => `list_extract(${sorted(definedIn(elementsOf(array)))}, 1)`),
  ARRAY_MAX: simple('array', VARIANT, (array) => `list_extract(${sorted(definedIn(elementsOf(array)))}, -1)`),
  ARRAY_GENERATE_RANGE: simple(
    'integer integer integer?',
    ARRAY,
    (from, to, step = '1') => `to_json(range(${from}, ${to}, ${step}))`,
  ),
};
