import { expect, test } from 'vitest';
import { splitStatements } from '../../../src/sandbox/syntax/split.js';

const texts = (script: string) => splitStatements(script).map(({ sql }) => sql);

test('gives each statement with its line, whatever the file was saved with', () => {
  expect(splitStatements('\uFEFF-- a; b\r\nSELECT 1;;\r\n\r\n/* ; */ SELECT\r\n2 // c;\r\n')).toEqual([
    { sql: 'SELECT 1', line: 2 },
    { sql: 'SELECT\r\n2', line: 4 },
  ]);
});

test.each([
  `SELECT 'a;\\';', "b;", $$c;$$`,
  'BEGIN TRANSACTION',
  'BEGIN',
  'SELECT 1 AS begin FROM t',
  'DECLARE n INT; BEGIN IF (n > 0) THEN BEGIN RETURN CASE WHEN n = 1 THEN 1 END; END; END IF; END',
  'CREATE TASK t AS BEGIN BEGIN TRANSACTION; CASE WHEN TRUE THEN COMMIT; END CASE; END',
])('keeps whole: %s', (sql) => {
  expect(texts(`${sql}; SELECT 2`)).toEqual([sql, 'SELECT 2']);
});

test('leaves an unclosed quote for the statement to fail on', () => {
  expect(texts("SELECT 1; SELECT 'a; SELECT 2")).toEqual(['SELECT 1', "SELECT 'a; SELECT 2"]);
});
