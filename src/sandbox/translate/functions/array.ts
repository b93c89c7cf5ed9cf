import { ARRAY, BOOLEAN, TEXT, VARIANT } from '../../syntax/types.js';
import { keyOf } from '../convert/keys.js';
import { contentOf, elementsOf, itemsOf, jsonText } from '../convert/variant.js';
import { typed } from '../typed.js';
import { type Definition, type Family, simple } from './definition.js';
import { LENGTH } from './string.js';

/** The elements that are not null, smallest first. */
function sorted(array: string): string {
  const keyed = `list_transform(${present(elementsOf(array))}, lambda item: struct_pack(k := ${keyOf(typed('item', VARIANT), 'order')}, v := item))`;
  return `list_transform(list_sort(${keyed}), lambda entry: entry['v'])`;
}

function present(list: string): string {
  return `list_filter(${list}, lambda item: ${jsonText('item')} <> 'null')`;
}

function element(json: string): string {
  return `coalesce(${json}, CAST('null' AS JSON))`;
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
  ARRAY_CONSTRUCT: simple('element...', ARRAY, (...items) => `json_array(${items.join(', ')})`),
  ARRAY_CONSTRUCT_COMPACT: simple(
    'element...',
    ARRAY,
    (...items) => `to_json(list_filter([${items.join(', ')}], lambda item: item IS NOT NULL))`,
  ),
  ARRAY_SIZE: simple('array', LENGTH, (array) => `len(${elementsOf(array)})`),
  ARRAY_CONTAINS: simple('variant array', BOOLEAN, (value, array) => {
    return `CASE WHEN ${value} IS NULL THEN nullif(list_contains(${elementsOf(array)}, ${element('NULL')}), false) ELSE list_contains(${elementsOf(array)}, ${value}) END`;
  }),
  ARRAY_POSITION: simple(
    'variant array',
    LENGTH,
    (value, array) => `list_position(${elementsOf(array)}, ${element(value)}) - 1`,
  ),
  ARRAYS_OVERLAP: simple('array array', BOOLEAN, (a, b) => `list_has_any(${elementsOf(a)}, ${elementsOf(b)})`),
  ARRAY_TO_STRING: simple('array text', TEXT, (array, separator) => {
    const joined = `array_to_string(list_transform(${elementsOf(array)}, lambda item: coalesce(${contentOf('item')}, '')), chr(64976))`;
    return `replace(${joined}, chr(64976), ${separator})`;
  }),
  ARRAY_APPEND: reshaping('array element', (list, value) => `list_append(${list}, ${element(value)})`),
  ARRAY_PREPEND: reshaping('array element', (list, value) => `list_prepend(${element(value)}, ${list})`),
  ARRAY_CAT: reshaping('array array', (list, other) => `(${list} || ${elementsOf(other)})`),
  ARRAY_COMPACT: reshaping('array', present),
  ARRAY_DISTINCT: reshaping(
    'array',
    (list) => `list_filter(${list}, lambda item, place: list_position(${list}, item) = place)`,
  ),
  ARRAY_SLICE: reshaping('array integer integer', slice),
  ARRAY_SORT: simple('array', ARRAY, (array) => `to_json(list_resize(${sorted(array)}, len(${elementsOf(array)})))`),
  ARRAY_MIN: simple('array', VARIANT, (array) => `list_extract(${sorted(array)}, 1)`),
  ARRAY_MAX: simple('array', VARIANT, (array) => `list_extract(${sorted(array)}, -1)`),
  ARRAY_GENERATE_RANGE: simple(
    'integer integer integer?',
    ARRAY,
    (from, to, step = '1') => `to_json(range(${from}, ${to}, ${step}))`,
  ),
};
