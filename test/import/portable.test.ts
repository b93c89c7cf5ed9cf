// SQL that the sandbox would answer the same either way, and Snowflake might not.
import { expect, test } from 'vitest';
import { columnNamed } from '../../src/import/draft/expr.js';
import { isMatch } from '../../src/import/draft/row-tests.js';

const written = (pattern) =>
  isMatch(columnNamed('X'), pattern)
    .parts.map((part) => (typeof part === 'string' ? part : Object.values(part)[0]))
    .join('');

test('a pattern in SQL relies neither on how anchors bind nor on where an empty match is found', () => {
  expect(written({ source: 'a|b' })).toBe('REGEXP_LIKE(X, (a|b))');
  expect(written({ source: '^a*$', partial: true })).toBe('REGEXP_LIKE(X, (.|\n)*(^a*$)(.|\n)*)');
  expect(written({ source: 'a|b', partial: true })).toBe('REGEXP_COUNT(X, a|b) > 0');
});
