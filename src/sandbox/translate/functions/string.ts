import { ARRAY, BINARY, BOOLEAN, numberType, OBJECT, TEXT } from '../../syntax/types.js';
import { cast } from '../convert/cast.js';
import { constantOf, type Typed, typed } from '../typed.js';
import { type Definition, type Family, native, scalar, simple } from './definition.js';
import { jsonFromText } from '../convert/variant.js';
import { hosted } from '../hosted.js';
import { NULL, textLiteral } from '../literals.js';

export const LENGTH = numberType(18);
const WORD_DELIMITERS = `' !?@"^#$&~_,.:;+-*%/|\\[](){}<>' || chr(9) || chr(10) || chr(12) || chr(13)`;
const CHAIN_LENGTH = 50;

/** In groups, because DuckDB limits how deep a chain of operators may go. */
function chained(parts: readonly string[]): string {
  if (parts.length <= CHAIN_LENGTH) return `(${parts.join(' || ')})`;
  const half = Math.ceil(parts.length / 2);
  return `(${chained(parts.slice(0, half))} || ${chained(parts.slice(half))})`;
}

export function areBytes(values: readonly Typed[]): boolean {
  const kinds = values.map(({ type }) => type.kind).filter((kind) => kind !== 'null');
  return kinds.length > 0 && kinds.every((kind) => kind === 'binary');
}

export function concatenate(values: readonly Typed[], zone: string): Typed {
  const type = areBytes(values) ? BINARY : TEXT;
  return typed(chained(values.map((value) => cast(value, type, zone).sql)), type);
}

/** A DuckDB list of the parts. An empty separator splits nothing. */
export function split(text: string, separator: string): string {
  return `CASE WHEN ${separator} <> '' THEN string_split(${text}, ${separator}) WHEN ${text} || ${separator} IS NOT NULL THEN [${text}] END`;
}

/** Any of the delimiters ends a token, and no token is empty. */
export function tokens(text: string, delimiters: string = "' '"): string {
  const first = `left(${delimiters}, 1)`;
  const unified = `translate(${text}, ${delimiters}, repeat(${first}, length(${delimiters})))`;
  return `list_filter(${split(unified, first)}, lambda token: token <> '')`;
}

function substring(text: string, start: string, length?: string): string {
  const from = /^\([1-9]\d*\)$/.test(start)
    ? start
    : `CASE WHEN ${start} = 0 THEN 1 WHEN ${start} < -length(${text}) THEN length(${text}) + 1 ELSE ${start} END`;
  return `substring(${text}, ${from}${length === undefined ? '' : `, ${atLeastZero(length)}`})`;
}

function atLeastZero(count: string): string {
  return /^\(\d+\)$/.test(count) ? count : `CASE WHEN ${count} < 0 THEN 0 ELSE ${count} END`;
}

function position(needle: string, text: string, start?: string): string {
  if (start === undefined) return `strpos(${text}, ${needle})`;
  const found = `strpos(substring(${text}, ${start}), ${needle})`;
  return `CASE WHEN ${found} = 0 THEN 0 ELSE ${found} + ${start} - 1 END`;
}

function initcap(text: string, delimiters: string = `(${WORD_DELIMITERS})`): string {
  const letter = `CASE WHEN place = 1 OR contains(${delimiters}, substring(${text}, place - 1, 1)) THEN upper(letter) ELSE lower(letter) END`;
  return `array_to_string(list_transform(string_split(${text}, ''), lambda letter, place: ${letter}), '')`;
}

// DuckDB's own default also strips other Unicode spaces.
function trimming(name: string): Definition {
  return simple('text text?', TEXT, (text, characters = "' '") => `${name}(${text}, ${characters})`);
}

function padding(name: string): Definition {
  return simple('text integer text?', TEXT, (text, length, pad = "' '") => {
    return `CASE WHEN ${pad} = '' THEN left(${text}, ${atLeastZero(length)}) ELSE ${name}(${text}, CAST(${length} AS INTEGER), ${pad}) END`;
  });
}

function like(operator: string): Definition {
  return simple(
    'text text text?',
    BOOLEAN,
    (text, pattern, escape) => `${text} ${operator} ${pattern}${escape ? ` ESCAPE ${escape}` : ''}`,
  );
}

/** Lets a function of text take BINARY too, with a character standing for each byte. */
function withBinary(definition: Definition): Definition {
  const ofBinary = scalar(definition.signature.replaceAll('text', 'binary'), (invocation, ...args) => {
    const texts = args.map((arg) =>
      arg.type.kind === 'binary' ? typed(hosted('bytesAsText', `hex(${arg.sql})`), TEXT) : arg,
    );
    const result = definition.build(invocation, ...texts);
    return result.type.kind === 'text' ? typed(`unhex(${hosted('textAsBytes', result.sql)})`, BINARY) : result;
  });
  return { ...definition, ofBinary };
}

/** DuckDB compares bytes, so in text beyond ASCII each character is first replaced by one of ASCII. */
function byCharacter(name: string, a: string, b: string): string {
  const letters = `list_sort(list_distinct(string_split(${a} || ${b}, '')))`;
  const narrow = (text: string): string =>
    `translate(${text}, array_to_string(${letters}, ''), array_to_string(list_transform(range(1, 128), lambda code: chr(CAST(code AS INTEGER))), ''))`;
  return `CASE WHEN strlen(${a} || ${b}) = length(${a} || ${b}) THEN ${name}(${a}, ${b}) ELSE ${name}(${narrow(a)}, ${narrow(b)}) END`;
}

function byteLength({ sql, type }: Typed): string {
  return `${type.kind === 'binary' ? 'octet_length' : 'strlen'}(${sql})`;
}

export const STRING_FUNCTIONS: Family = {
  'LENGTH LEN': scalar('bytes', (_, value) =>
    typed(value.type.kind === 'binary' ? byteLength(value) : `length(${value.sql})`, LENGTH),
  ),
  OCTET_LENGTH: scalar('bytes', (_, value) => typed(byteLength(value), LENGTH)),
  BIT_LENGTH: scalar('bytes', (_, value) => typed(`(${byteLength(value)} * 8)`, LENGTH)),
  RTRIMMED_LENGTH: simple('text', LENGTH, (text) => `length(rtrim(${text}, ' '))`),
  UPPER: simple('text', TEXT, (text) => `upper(replace(${text}, 'ß', 'SS'))`),
  LOWER: native('text', TEXT, 'lower'),
  INITCAP: simple('text text?', TEXT, initcap),
  TRIM: trimming('trim'),
  LTRIM: trimming('ltrim'),
  RTRIM: trimming('rtrim'),
  LPAD: withBinary(padding('lpad')),
  RPAD: withBinary(padding('rpad')),
  CONCAT: scalar('bytes bytes...', ({ zone }, ...values) => concatenate(values, zone)),
  CONCAT_WS: scalar('text text text...', ({ zone }, separator, ...values) =>
    concatenate(values.flatMap((value) => [separator, value]).slice(1), zone),
  ),
  'SUBSTR SUBSTRING': withBinary(simple('text integer integer?', TEXT, substring)),
  LEFT: withBinary(simple('text integer', TEXT, (text, count) => `left(${text}, ${atLeastZero(count)})`)),
  RIGHT: withBinary(simple('text integer', TEXT, (text, count) => `right(${text}, ${atLeastZero(count)})`)),
  INSERT: withBinary(
    simple('text integer integer text', TEXT, (text, start, length, inserted) => {
      return `left(${text}, ${start} - 1) || ${inserted} || substring(${text}, ${start} + ${length})`;
    }),
  ),
  REPLACE: simple(
    'text text text?',
    TEXT,
    (text, old, replacement = "''") => `replace(${text}, ${old}, ${replacement})`,
  ),
  TRANSLATE: native('text text text', TEXT, 'translate'),
  REVERSE: withBinary(simple('text', TEXT, (text) => `array_to_string(list_reverse(string_split(${text}, '')), '')`)),
  REPEAT: native('text integer', TEXT, 'repeat'),
  SPACE: simple('integer', TEXT, (count) => `repeat(' ', ${count})`),
  CONTAINS: withBinary(native('text text', BOOLEAN, 'contains')),
  STARTSWITH: withBinary(native('text text', BOOLEAN, 'starts_with')),
  ENDSWITH: withBinary(native('text text', BOOLEAN, 'ends_with')),
  'POSITION CHARINDEX': withBinary(simple('text text integer?', LENGTH, position)),
  LIKE: like('LIKE'),
  ILIKE: like('ILIKE'),
  SPLIT: simple('text text', ARRAY, (text, separator) => `to_json(${split(text, separator)})`),
  SPLIT_PART: simple('text text integer', TEXT, (text, separator, part) => {
    const found = `list_extract(${split(text, separator)}, CASE WHEN ${part} = 0 THEN 1 ELSE ${part} END)`;
    return `coalesce(${found}, left(${text} || ${separator} || ${part}, 0))`;
  }),
  STRTOK: simple(
    'text text? integer?',
    TEXT,
    (text, delimiters, part = '1') => `list_extract(${tokens(text, delimiters)}, ${atLeastZero(part)})`,
  ),
  STRTOK_TO_ARRAY: simple('text text?', ARRAY, (text, delimiters) => `to_json(${tokens(text, delimiters)})`),
  ASCII: simple(
    'text',
    LENGTH,
    (text) => `CASE WHEN ${text} = '' THEN 0 ELSE CAST('0x' || left(hex(${text}), 2) AS INTEGER) END`,
  ),
  UNICODE: simple('text', LENGTH, (text) => `CASE WHEN ${text} = '' THEN 0 ELSE unicode(${text}) END`),
  'CHR CHAR': simple('integer', TEXT, (code) => `chr(CAST(${code} AS INTEGER))`),
  EDITDISTANCE: simple('text text integer?', LENGTH, (a, b, limit) => {
    const distance = byCharacter('levenshtein', a, b);
    return limit === undefined
      ? distance
      : `CASE WHEN ${distance} > ${limit} THEN ${atLeastZero(limit)} ELSE ${distance} END`;
  }),
  JAROWINKLER_SIMILARITY: simple(
    'text text',
    LENGTH,
    (a, b) =>
      `CAST(floor(${byCharacter('jaro_winkler_similarity', `lower(${a})`, `lower(${b})`)} * 100 + 1e-9) AS INTEGER)`,
  ),
  SOUNDEX: simple('text', TEXT, (text) => hosted('soundex', text, "''")),
  SOUNDEX_P123: simple('text', TEXT, (text) => hosted('soundex', text, "'P123'")),
  PARSE_URL: simple('text integer?', OBJECT, (url, permissive = '0') =>
    jsonFromText(hosted('parseUrl', url, permissive)),
  ),
  PARSE_IP: simple('text text integer?', OBJECT, (address, type, permissive = '0') =>
    jsonFromText(hosted('parseIp', address, type, permissive)),
  ),
  COLLATION: scalar('any', ({ zone }, { type }) =>
    cast(type.kind === 'text' && type.collation ? textLiteral(type.collation.toLowerCase()) : NULL, TEXT, zone),
  ),
  COLLATE: scalar('any text', ({ zone }, value, collation) =>
    typed(cast(value, TEXT, zone).sql, { ...TEXT, collation: constantOf(collation, 'a collation') }),
  ),
};
