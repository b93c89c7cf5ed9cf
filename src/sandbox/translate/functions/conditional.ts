import { BOOLEAN } from '../../syntax/types.js';
import { asPredicate, unify } from '../convert/coerce.js';
import { compare, keyOf } from '../convert/keys.js';
import { NULL } from '../literals.js';
import { sqlList, type Typed, typed } from '../typed.js';
import { type Build, type Definition, type Family, scalar, simple } from './definition.js';

/** A CASE whose results meet in one type. With a subject, the tests are values to equal it. */
export function choose(
  tests: readonly string[],
  results: readonly Typed[],
  fallback: Typed,
  zone: string,
  subject: string = '',
): Typed {
  const { type, values } = unify([...results, fallback], zone);
  const branches = tests.map((test, index) => `WHEN ${test} THEN ${values[index]?.sql}`).join(' ');
  const otherwise = fallback.type.kind === 'null' ? '' : ` ELSE ${values.at(-1)?.sql}`;
  return typed(`CASE ${subject && `${subject} `}${branches}${otherwise} END`, type);
}

function lazy(signature: string, build: Build): Definition {
  return { ...scalar(signature, build), lazy: true };
}

const coalesce: Build = ({ zone }, ...args) => {
  const { type, values } = unify(args, zone);
  return typed(`coalesce(${sqlList(values)})`, type);
};

const decode: Build = ({ zone }, subject, ...rest) => {
  const pairs = rest.length % 2 === 0 ? rest : rest.slice(0, -1);
  const tests = pairs
    .filter((_, index) => index % 2 === 0)
    .map((value) => compare(subject, 'IS NOT DISTINCT FROM', value, zone));
  return choose(
    tests,
    pairs.filter((_, index) => index % 2 === 1),
    rest[pairs.length] ?? NULL,
    zone,
  );
};

function extreme(name: 'greatest' | 'least', skipsNulls: boolean): Definition {
  return scalar('any any...', ({ zone }, ...args) => {
    const { type, values } = unify(args, zone);
    const isKeyed = values.some((value) => keyOf(value, 'order') !== value.sql);
    const keyed = values.map(
      (value) =>
        `CASE WHEN ${value.sql} IS NOT NULL THEN struct_pack(k := ${keyOf(value, 'order')}, v := ${value.sql}) END`,
    );
    const best = isKeyed ? `struct_extract(${name}(${keyed.join(', ')}), 'v')` : `${name}(${sqlList(values)})`;
    const allPresent = values.map((value) => `${value.sql} IS NOT NULL`).join(' AND ');
    return typed(skipsNulls ? best : `CASE WHEN ${allPresent} THEN ${best} END`, type);
  });
}

export const CONDITIONAL_FUNCTIONS: Family = {
  IFF: lazy('any any any', ({ zone }, test, yes, no) => choose([asPredicate(test, zone)], [yes], no, zone)),
  COALESCE: lazy('any any any...', coalesce),
  'NVL IFNULL': lazy('any any', coalesce),
  NVL2: lazy('any any any', ({ zone }, value, yes, no) => choose([`${value.sql} IS NOT NULL`], [yes], no, zone)),
  DECODE: lazy('any any any any...', decode),
  NULLIF: scalar('any any', ({ zone }, a, b) => choose([compare(a, '=', b, zone)], [NULL], a, zone)),
  NULLIFZERO: scalar('numeric', (_, { sql, type }) => typed(`nullif(${sql}, 0)`, type)),
  ZEROIFNULL: scalar('numeric', (_, { sql, type }) => typed(`coalesce(${sql}, 0)`, type)),
  EQUAL_NULL: scalar('any any', ({ zone }, a, b) => typed(compare(a, 'IS NOT DISTINCT FROM', b, zone), BOOLEAN)),
  GREATEST: extreme('greatest', false),
  LEAST: extreme('least', false),
  GREATEST_IGNORE_NULLS: extreme('greatest', true),
  LEAST_IGNORE_NULLS: extreme('least', true),
  BOOLAND: simple('boolean boolean', BOOLEAN, (a, b) => `${a} AND ${b}`),
  BOOLOR: simple('boolean boolean', BOOLEAN, (a, b) => `${a} OR ${b}`),
  BOOLXOR: simple('boolean boolean', BOOLEAN, (a, b) => `${a} <> ${b}`),
  BOOLNOT: simple('boolean', BOOLEAN, (a) => `NOT ${a}`),
};
