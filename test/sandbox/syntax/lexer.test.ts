import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokenize } from '../../../src/sandbox/syntax/lexer.js';

const values = (text: string) =>
  tokenize(text)
    .slice(0, -1)
    .map((token) => token.value);

test.each([
  ['select a$1, "a""b"', ['SELECT', 'A$1', ',', 'a"b']],
  [String.raw`'it''s \'x\' \\ \d \101\x42\u0043\t'`, ["it's 'x' \\ d ABC\t"]],
  [String.raw`$$ 'a' \n -- $$ $v $2`, [String.raw` 'a' \n -- `, 'V', '2']],
  ['\uFEFFa -- x\r\nb // y\nc /* z /* */ d', ['A', 'B', 'C', 'D']],
  [
    '1. .5 1e-3 a::b:=c=>d->e<>f||g',
    ['1.', '.5', '1e-3', 'A', '::', 'B', ':=', 'C', '=>', 'D', '->', 'E', '<>', 'F', '||', 'G'],
  ],
])('%j', (text, expected) => expect(values(text)).toEqual(expected));

test.each(["'", '"', '$$', '/*'])('an unclosed %s is reported where it opens', (opener) => {
  expect(() => tokenize(`a\n  ${opener} b`)).toThrow('line 2 at position 2');
});

test('any text survives being quoted', () => {
  const property = fc.property(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom('\\', "'", 'n') }),
    (any, tricky) => {
      const text = any + tricky;
      expect(values(`'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`)).toEqual([text]);
    },
  );
  fc.assert(property, { seed: 1 });
});
