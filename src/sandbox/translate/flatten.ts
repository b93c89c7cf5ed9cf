import { compilationError } from '../syntax/errors.js';
import { INTEGER, isSemiStructured, TEXT, typeName, VARIANT } from '../syntax/types.js';
import { cast } from './convert/cast.js';
import { definedIn, itemsOf, MARKS, UNDEFINED } from './convert/variant.js';
import { atPath } from './functions/semi-structured.js';
import { hosted } from './hosted.js';
import { NULL, textLiteral } from './literals.js';
import { quote } from './storage.js';
import { constantOf, sharing, type Typed, typed } from './typed.js';

export type Arguments = ReadonlyMap<string, Typed>;

/** How a table function turns one row into several. Its column SEQ is not among these. */
export interface Expansion {
  /** Computed once for the row. */
  readonly seed: string;
  /** DuckDB lists, which give a row for each place in the longest. */
  lists(seed: string): readonly string[];
  columns(seed: string, ...items: string[]): Readonly<Record<string, Typed>>;
}

function flattened(key: string, path: string, index: string, value: string, parent: string): Record<string, Typed> {
  return {
    KEY: typed(key, TEXT),
    PATH: typed(path, TEXT),
    INDEX: typed(index, INTEGER),
    VALUE: typed(value, VARIANT),
    THIS: typed(parent, VARIANT),
  };
}

function children({ sql: seed, isStrictJson }: Typed, path: string, mode: string): Expansion {
  return {
    seed,
    lists(whole) {
      const ifKind = (kind: string, list: string): string =>
        `CASE WHEN json_type(${whole}) = '${kind}' AND ${mode === kind || mode === 'BOTH'} THEN ${list} END`;
      const all = itemsOf(whole);
      const places = `list_transform(${all}, lambda item, place: CASE WHEN item <> ${UNDEFINED} THEN place - 1 END)`;
      const [elements, indexes] = isStrictJson
        ? [all, `range(CAST(json_array_length(${whole}) AS BIGINT))`]
        : [definedIn(all), `list_filter(${places}, lambda place: place IS NOT NULL)`];
      return [
        `coalesce(${ifKind('ARRAY', elements)}, ${ifKind('OBJECT', `json_extract(${whole}, '$.*')`)})`,
        ifKind('OBJECT', `json_keys(${whole})`),
        ifKind('ARRAY', indexes),
      ];
    },
    columns(whole, item, key, place) {
      const field = `CASE WHEN regexp_full_match(${key}, '[A-Za-z_]\\w*') THEN ${quote(path && '.')} || ${key} ELSE '[''' || ${key} || ''']' END`;
      const step = `coalesce('[' || ${place} || ']', ${field}, '')`;
      return flattened(key, `${quote(path)} || ${step}`, place, item, whole);
    },
  };
}

function descendants({ sql: seed }: Typed, path: string, mode: string): Expansion {
  return {
    seed,
    lists: (whole) => [
      `from_json(${hosted('descendants', whole, quote(path), quote(mode), quote(MARKS.float))}, '[["VARCHAR"]]')`,
    ],
    columns: (whole, entry) =>
      flattened(
        `${entry}[1]`,
        `coalesce(${entry}[2], ${quote(path)})`,
        `CAST(${entry}[3] AS BIGINT)`,
        `json_extract(${whole}, ${entry}[4])`,
        `CASE WHEN ${entry}[5] <> '' THEN json_extract(${whole}, ${entry}[5]) ELSE ${whole} END`,
      ),
  };
}

export function flatten(args: Arguments, zone: string): Expansion {
  const option = (name: string, fallback: string): string => {
    const value = args.get(name);
    return value ? constantOf(value, `a ${name} of FLATTEN`) : fallback;
  };
  const isOn = (name: string): boolean => option(name, 'false').toLowerCase() === 'true';
  const input = args.get('INPUT') ?? NULL;
  if (!isSemiStructured(input.type) && input.type.kind !== 'null') {
    throw compilationError('001007', '22023', `invalid type [${typeName(input.type)}] for parameter 'INPUT'`);
  }
  const [path, mode] = [option('PATH', ''), option('MODE', 'BOTH').toUpperCase()];
  if (!['OBJECT', 'ARRAY', 'BOTH'].includes(mode)) {
    throw compilationError('001008', '22023', `invalid value [${mode}] for parameter 'MODE'`);
  }
  const expansion = (isOn('RECURSIVE') ? descendants : children)(atPath(cast(input, VARIANT, zone), path), path, mode);
  return isOn('OUTER') ? { ...expansion, lists: (whole) => [...expansion.lists(whole), '[0]'] } : expansion;
}

/** A row for each part of a text. */
export function splitting(
  parts: (text: string, delimiter: string) => string,
): (args: Arguments, zone: string) => Expansion {
  return (args, zone) => {
    const texts = ['STRING', 'DELIMITER'].map((name) => cast(args.get(name) ?? textLiteral(' '), TEXT, zone));
    return {
      seed: sharing(texts, (text, delimiter) => typed(parts(text.sql, delimiter.sql), TEXT)).sql,
      lists: (list) => [list, `range(1, len(${list}) + 1)`],
      columns: (_, part, place) => ({ INDEX: typed(place, INTEGER), VALUE: typed(part, TEXT) }),
    };
  };
}
