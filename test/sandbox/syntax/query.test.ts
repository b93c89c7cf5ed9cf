import { expect, test } from 'vitest';
import { parseAll } from '../../../src/sandbox/syntax/cursor.js';
import { parseExpression } from '../../../src/sandbox/syntax/expression.js';
import { intoVariables, parseQuery } from '../../../src/sandbox/syntax/query.js';

test.each([
  ['a OR b AND NOT c = d', 'a OR (b AND (NOT (c = d)))'],
  ['a - b - c * -d::INT', '(a - b) - (c * (-(d::INT)))'],
  ["a || b + 1 LIKE c || '%'", "(a || (b + 1)) LIKE (c || '%')"],
  ['a BETWEEN b AND c AND d', '(a BETWEEN b AND c) AND d'],
  ['a = b IS NOT NULL', 'NOT ((a = b) IS NULL)'],
  ['v:a.b[0]::INT', "CAST(v['a']['b'][0] AS NUMBER(38, 0))"],
])('%s means %s', (text, explicit) => {
  expect(parseAll(text, parseExpression)).toEqual(parseAll(explicit, parseExpression));
});

test.each([
  ['SELECT a AS rows FROM t', "line 1 at position 12 unexpected 'rows'"],
  ['SELECT 1\nFROM order', "line 2 at position 5 unexpected 'order'"],
  ['SELECT 1 FROM t AS left', "unexpected 'left'"],
  ['SELECT a IS TRUE', "unexpected 'TRUE'"],
  ['SELECT COUNT(*) FILTER (WHERE a) FROM t', "unexpected '('"],
  ['SELECT a == b', "unexpected '='"],
  ['SELECT (1', "unexpected '<EOF>'"],
  ['SELECT 1; SELECT 2', "unexpected 'SELECT'"],
])('%j is a syntax error', (text, message) => {
  expect(() => parseAll(text, parseQuery)).toThrow(message);
});

test('words that are not reserved can be names', () => {
  const { body, limit } = parseAll('SELECT date, value limit, 1 offset FROM key LIMIT 1', parseQuery);
  expect(body).toMatchObject({ items: [{ text: 'date' }, { alias: 'LIMIT' }, { alias: 'OFFSET' }] });
  expect(limit).toEqual({ kind: 'number', text: '1' });
});

test('SELECT INTO names its variables', () => {
  expect(intoVariables(parseAll('SELECT a, b INTO :x, :y FROM t', parseQuery))).toEqual(['X', 'Y']);
});
