import { SnowflakeError, unsupported } from '../../syntax/errors.js';
import { ARRAY, BOOLEAN, TEXT } from '../../syntax/types.js';
import { quote } from '../storage.js';
import { constantOf, type Typed, typed } from '../typed.js';
import { type Build, type Family, scalar } from './definition.js';
import { LENGTH } from './string.js';

const PIECE = /\\[^]|\[\^?\]?(?:\[:\w+:\]|\\[^]|[^\]])*\]|\(\?|[*+?}]\?|[^]/g;
const NOTHING = String.raw`\b\B`;
// Noncharacters, which mark where each match starts and ends.
const [OPEN, CLOSE] = ['\uFDD0', '\uFDD1'];

/** DuckDB accepts Perl's extensions, and Snowflake does not. */
function checkPattern(pattern: string, isWhole: boolean = false): string[] {
  const pieces: string[] = pattern.match(PIECE) ?? [];
  const depth = pieces.reduce(
    (open, piece) => (open < 0 ? open : open + Number(piece === '(') - Number(piece === ')')),
    0,
  );
  const foreign = pieces.find((piece) => /^(?:\(\?|\\[pPAzZQ1-9]|\[|\\)$/.test(piece));
  if (foreign !== undefined || depth !== 0 || /^[*+?]/.test(pattern)) {
    const cause = foreign === undefined ? 'unbalanced operator' : `invalid syntax: ${foreign}`;
    throw new SnowflakeError('100048', '2201B', `Invalid regular expression: '${pattern}', ${cause}`);
  }
  // Whether a quantifier is lazy decides where a match ends, and never whether the whole text matches.
  if (!isWhole && pieces.some((piece) => /^[*+?}]\?$/.test(piece)))
    throw unsupported('lazy quantifiers in regular expressions');
  return pieces;
}

function flagsOf(parameters?: Typed): string {
  const flags = parameters ? constantOf(parameters, 'a regular expression parameter') : '';
  const unknown = /[^cimse]/.exec(flags);
  if (unknown) throw new SnowflakeError('100049', '2201B', `Invalid parameter for regular expression: '${unknown[0]}'`);
  return flags;
}

function compiled(pattern: Typed, parameters?: Typed, isWhole?: boolean): string {
  const flags = flagsOf(parameters);
  const modes = (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? 'i' : '') + flags.replace(/[^ms]/g, '');
  const prefix = modes && `(?${modes})`;
  // An empty pattern matches nothing, unless the whole text is to match.
  const empty = isWhole ? '' : NOTHING;
  if (pattern.constant === undefined)
    return `(${quote(prefix)} || CASE ${pattern.sql} WHEN '' THEN ${quote(empty)} ELSE ${pattern.sql} END)`;
  checkPattern(pattern.constant, isWhole);
  return quote(prefix + (pattern.constant || empty));
}

function from(subject: Typed, position?: Typed): string {
  return position && position.constant !== '1' ? `substring(${subject.sql}, ${position.sql})` : subject.sql;
}

/** The `e` flag asks for the first group, if the pattern has one. */
function groupOf(pattern: Typed, parameters?: Typed, group?: Typed): number {
  if (group) return Number(constantOf(group, 'a group number'));
  if (!flagsOf(parameters).includes('e')) return 0;
  return checkPattern(constantOf(pattern, "a pattern with the 'e' parameter")).includes('(') ? 1 : 0;
}

function matches(subject: Typed, pattern: Typed, position?: Typed, parameters?: Typed, group?: Typed): string {
  return `regexp_extract_all(${from(subject, position)}, ${compiled(pattern, parameters)}, ${groupOf(pattern, parameters, group)})`;
}

const instr: Build = (
  _,
  subject,
  pattern,
  position?: Typed,
  occurrence?: Typed,
  option?: Typed,
  parameters?: Typed,
  group?: Typed,
) => {
  if (groupOf(pattern, parameters, group) > 0) throw unsupported('REGEXP_INSTR of a group');
  const wantsEnd = option !== undefined && constantOf(option, 'an option of REGEXP_INSTR') !== '0';
  const marked = `regexp_replace(${from(subject, position)}, ${compiled(pattern, parameters)}, ${wantsEnd ? `'\\0${CLOSE}'` : `'${OPEN}\\0'`}, 'g')`;
  const pieces = `string_split(${marked}, '${wantsEnd ? CLOSE : OPEN}')`;
  const nth = occurrence?.sql ?? '1';
  const before = `length(array_to_string(list_slice(${pieces}, 1, ${nth}), ''))`;
  return typed(`CASE WHEN len(${pieces}) <= ${nth} THEN 0 ELSE ${before} + ${position?.sql ?? 1} END`, LENGTH);
};

const replace: Build = (
  _,
  subject,
  pattern,
  replacement?: Typed,
  position?: Typed,
  occurrence?: Typed,
  parameters?: Typed,
) => {
  const nth = occurrence ? constantOf(occurrence, 'an occurrence') : '0';
  const [rest, regex, rewrite] = [from(subject, position), compiled(pattern, parameters), replacement?.sql ?? "''"];
  const head = position ? `left(${subject.sql}, ${position.sql} - 1) || ` : '';
  if (nth === '0') return typed(`(${head}regexp_replace(${rest}, ${regex}, ${rewrite}, 'g'))`, TEXT);
  // Each match becomes OPEN, itself, CLOSE, its replacement, OPEN: the even pieces are then the matches.
  const pieces = `string_split(regexp_replace(${rest}, ${regex}, '${OPEN}\\0${CLOSE}' || ${rewrite} || '${OPEN}', 'g'), '${OPEN}')`;
  const chosen = `list_transform(${pieces}, lambda piece, place: split_part(piece, '${CLOSE}', CASE WHEN place = 2 * ${nth} THEN 2 ELSE 1 END))`;
  return typed(`(${head}array_to_string(${chosen}, ''))`, TEXT);
};

export const REGEX_FUNCTIONS: Family = {
  'REGEXP_LIKE RLIKE REGEXP': scalar('text text text?', (_, subject, pattern, parameters?: Typed) =>
    typed(`regexp_full_match(${subject.sql}, ${compiled(pattern, parameters, true)})`, BOOLEAN),
  ),
  REGEXP_COUNT: scalar('text text integer? text?', (_, subject, pattern, position?: Typed, parameters?: Typed) =>
    typed(`len(${matches(subject, pattern, position, parameters)})`, LENGTH),
  ),
  REGEXP_SUBSTR: scalar(
    'text text integer? integer? text? integer?',
    (_, subject, pattern, position?: Typed, occurrence?: Typed, ...rest) =>
      typed(`list_extract(${matches(subject, pattern, position, ...rest)}, ${occurrence?.sql ?? 1})`, TEXT),
  ),
  'REGEXP_SUBSTR_ALL REGEXP_EXTRACT_ALL': scalar(
    'text text integer? integer? text? integer?',
    (_, subject, pattern, position?: Typed, occurrence?: Typed, ...rest) =>
      typed(`to_json(list_slice(${matches(subject, pattern, position, ...rest)}, ${occurrence?.sql ?? 1}, -1))`, ARRAY),
  ),
  REGEXP_INSTR: scalar('text text integer? integer? integer? text? integer?', instr),
  REGEXP_REPLACE: scalar('text text text? integer? integer? text?', replace),
};
