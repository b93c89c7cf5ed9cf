import { beforeAll, expect, test } from 'vitest';
import { failure, runScript, scalar, useSandbox } from '../../support/sandbox.js';
import { answers, errors, refusals } from '../translate/answers.js';

const db = useSandbox();

beforeAll(() =>
  runScript(
    db.newSession(),
    `CREATE SCHEMA util;
     CREATE TABLE rates AS SELECT * FROM VALUES ('EUR', 2), ('GBP', 3) t (code, rate);
     CREATE FUNCTION twice(n NUMBER) RETURNS NUMBER AS 'n * 2';
     CREATE FUNCTION twice(s VARCHAR, glue VARCHAR DEFAULT '-') RETURNS VARCHAR AS $$ s || glue || s $$;
     CREATE SECURE FUNCTION rate_of(c VARCHAR) RETURNS NUMBER IMMUTABLE COMMENT = 'AS text' AS 'SELECT twice(MAX(rate)) FROM rates WHERE code = c';
     CREATE FUNCTION above(least NUMBER) RETURNS TABLE (currency VARCHAR) AS 'SELECT code FROM rates WHERE rate > least';
     CREATE FUNCTION forever(n NUMBER) RETURNS NUMBER AS 'forever(n)';
     CREATE FUNCTION digits(s VARCHAR) RETURNS FLOAT LANGUAGE JAVASCRIPT STRICT AS $$ return S.replace(/\\D/g, '').length; $$;
     CREATE FUNCTION kind(v VARIANT) RETURNS VARCHAR LANGUAGE JAVASCRIPT AS 'return V instanceof Array ? "array" : String(V);';
     CREATE FUNCTION wrap(n FLOAT, b BOOLEAN) RETURNS OBJECT LANGUAGE JAVASCRIPT AS 'return { n: N + 1, b: !B };';
     CREATE FUNCTION tomorrow(d DATE) RETURNS DATE LANGUAGE JAVASCRIPT AS 'D.setDate(D.getDate() + 1); return D;';
     CREATE FUNCTION next(n NUMBER) RETURNS NUMBER AS 'SELECT n + 1';
     CREATE FUNCTION share(n NUMBER) RETURNS NUMBER AS 'SELECT n / COUNT(*) FROM rates';
     CREATE FUNCTION echo(v VARIANT) RETURNS VARIANT LANGUAGE JAVASCRIPT AS 'return V;';
     CREATE FUNCTION clock(t TIMESTAMP) RETURNS VARCHAR LANGUAGE JAVASCRIPT
       AS 'return [T.getHours(), T.toISOString(), new Date(2026, 6, 1).toISOString()].join(" ");';
     CREATE FUNCTION broken() RETURNS BOOLEAN LANGUAGE JAVASCRIPT AS 'throw new Error("no luck");';
     CREATE FUNCTION snake(n INT) RETURNS INT LANGUAGE PYTHON RUNTIME_VERSION = '3.11' HANDLER = 'f' AS 'def f(n): return n';`,
  ),
);

answers(db, [
  [
    "util.twice(2), shop.util.twice('a'), util.twice(glue => '+', s => 'b'), util.twice(SUM(rate)) FROM util.rates",
    4,
    'a-a',
    'b+b',
    10,
  ],
  ["SUM(util.rate_of(code)), util.rate_of('USD') FROM util.rates", 10, null],
  ['currency FROM TABLE(util.above(2))', 'GBP'],
  ['COUNT(*) FROM util.rates r, TABLE(util.above(r.rate))', 1],
  ["SUM(util.digits(column1)), COUNT(util.digits(column1)) FROM VALUES ('a12'), (NULL), ('3')", 3, 2],
  [
    "util.kind([1, NULL]), util.kind(NULL), util.kind(PARSE_JSON('null')), util.wrap(1, TRUE)",
    'array',
    'undefined',
    'null',
    { b: false, n: 2 },
  ],
  ["util.tomorrow('2026-02-28'), TRANSFORM([1], n -> util.next(n)), util.next(COUNT(*))", '2026-03-01', [2], 2],
  ["util.clock('2026-03-08 01:30')", '1 2026-03-08T09:30:00.000Z 2026-07-01T07:00:00.000Z'],
  [
    "util.kind('NaN'::FLOAT), util.echo([DATE '2026-01-01', '2026-01-01 10:00 +0100'::TIMESTAMP_TZ, X'0A', NULL, '-inf'::FLOAT])::VARCHAR",
    'NaN',
    '["2026-01-01 00:00:00.000 -0800","2026-01-01 01:00:00.000 -0800","0A",undefined,-Infinity]',
  ],
  ['TYPEOF(util.echo([SYSDATE()])[0])', 'TIMESTAMP_LTZ'],
]);

errors(db, [
  ["SELECT FILTER(['1'], s -> util.digits(s) > 0)", 'A lambda cannot call'],
  ['SELECT util.twice(1) OVER ()', 'Invalid function type'],
  ["CREATE FUNCTION f() RETURNS INT AS 'SELECT 1;'", 'syntax error'],
  ['SELECT util.broken()', 'JavaScript execution error: Uncaught Error: no luck in BROKEN'],
  ['SELECT util.twice([1])', 'Invalid argument types'],
  ['SELECT util.forever(1)', 'cycle'],
  ["CREATE FUNCTION util.twice(x INT) RETURNS INT AS 'x'", 'already exists'],
  ["CREATE FUNCTION f() RETURNS INT AS '1 +'", 'syntax error'],
  ["CREATE FUNCTION f(n NUMBER) RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return N'", 'does not support type'],
]);

refusals(db, [
  ['SELECT util.snake(1)', 'written in PYTHON'],
  ['SELECT util.share(COUNT(*)) FROM util.rates', 'holds a query'],
]);

test('a query sees a function that was replaced or dropped', () => {
  for (const answer of [1, 2]) {
    db.execute(`CREATE OR REPLACE FUNCTION answer() RETURNS INT AS '${answer}'`);
    expect(scalar(db, 'SELECT answer()')).toBe(answer);
  }
  db.execute('DROP FUNCTION answer()');
  expect(failure(db, 'SELECT answer()').message).toContain('the function ANSWER');
});
