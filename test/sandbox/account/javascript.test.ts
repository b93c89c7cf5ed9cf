import { describe, expect, test } from 'vitest';
import { Cancellation } from '../../../src/sandbox/index.js';
import { failure, freshSandbox, records, rows, scalar, useSandbox } from '../../support/sandbox.js';

test('a hand-written procedure reads rules, runs them and logs with binds', () => {
  const db = freshSandbox(`
    CREATE TABLE orders AS SELECT NULL::INT AS id;
    CREATE TABLE rules AS SELECT 'ORDERS' AS tbl, 'ID' AS col UNION ALL SELECT 'ORDERS', 'NOPE';
    CREATE TABLE log (col VARCHAR, n INT, error INT, logged TIMESTAMP_LTZ);
    CREATE PROCEDURE run_rules(only VARCHAR DEFAULT NULL) RETURNS STRING LANGUAGE JAVASCRIPT EXECUTE AS CALLER AS $$
      var rules = snowflake.createStatement({ sqlText: 'SELECT tbl, col FROM rules' }).execute(), done = 0;
      while (rules.next()) {
        var count = null, code = null;
        try {
          var result = snowflake.execute({ sqlText: \`SELECT COUNT(*) FROM \${rules.TBL} WHERE \${rules.getColumnValue('COL')} IS NULL\` });
          result.next();
          count = result.getColumnValue(1);
        } catch (err) { code = err.code; }
        var insert = snowflake.createStatement({
          sqlText: 'INSERT INTO log VALUES (?, ?, ?, CURRENT_TIMESTAMP())', binds: [rules.getColumnValue(2), count, code] });
        insert.execute();
        done += insert.getNumRowsInserted();
      }
      return done + ' rules, ' + ONLY;
    $$`);
  expect(records(db, 'CALL run_rules()')).toEqual([{ RUN_RULES: '2 rules, undefined' }]);
  expect(rows(db, 'SELECT col, n, error FROM log ORDER BY 1')).toEqual([
    ['ID', 1, null],
    ['NOPE', null, 904],
  ]);
});

describe('inside a procedure', () => {
  const db = useSandbox();
  const define = (body: string) => {
    db.execute(`CREATE OR REPLACE PROCEDURE p(options VARIANT DEFAULT NULL) RETURNS VARIANT LANGUAGE JAVASCRIPT AS $$
      const one = (sqlText, binds) => { const r = snowflake.execute({ sqlText, binds }); r.next(); return r.getColumnValue(1); };
      ${body} $$`);
    return 'CALL p()';
  };

  test.each([
    ["return one('SELECT ARRAY_CONSTRUCT(1)') instanceof Array", true],
    ["return [one('SELECT NULL'), one('SELECT TRUE'), one('SELECT 1.5')]", [null, true, 1.5]],
    ["return one('SELECT :2 || :1', ['a', 'b'])", 'ba'],
    ['return { a: undefined, b: [NaN] }', { b: [null] }],
    ['return [new Date().toISOString().slice(0, 16), new Date().getHours()]', ['2026-05-01T10:00', 3]],
    ["return one(`SELECT '2026-01-01 00:00:00'::TIMESTAMP_NTZ`).toISOString()", '2026-01-01T08:00:00.000Z'],
    ["return one('SELECT YEAR(?)', [one('SELECT CURRENT_TIMESTAMP()')])", 2026],
    ['return [typeof console, typeof require, typeof setTimeout, typeof eval]', Array(4).fill('undefined')],
    [
      "try { one('SELECT * FROM nope') } catch (e) { return [e instanceof Error, e.code, e.state] }",
      [false, 2003, '42S02'],
    ],
  ])('%s', (body, expected) => {
    expect(scalar(db, define(body))).toEqual(expected);
  });

  test.each([
    ["one('SELECT ?', [undefined])", 'Invalid binds argument[0]'],
    ["one('SELECT ?', [true])", 'Invalid binds argument[0]'],
    ["one('SELECT ?', [new Date()])", 'Invalid binds argument[0]'],
    ["one('SELECT 1 WHERE FALSE')", 'ResultSet is empty'],
    ["one('USE SCHEMA public')", "Unsupported statement type 'USE'"],
    ["one('BEGIN TRANSACTION')", 'is incomplete and it was rolled back'],
    ["one('CALL p()')", 'maximum depth of 16'],
    ['return options', 'ReferenceError: options is not defined'],
    ["throw new Error('stop')", 'Uncaught Error: stop in P at line 3'],
    ['return (', 'SyntaxError'],
  ])('%s fails the call', (body, message) => {
    expect(failure(db, define(body)).message).toContain(message);
  });

  test('no global outlives a call', () => {
    const call = define('calls = (globalThis.calls || 0) + 1; return calls');
    expect([scalar(db, call), scalar(db, call)]).toEqual([1, 1]);
  });

  test('a VARIANT argument takes JSON by position or name, but not text', () => {
    define('return OPTIONS.a');
    expect(scalar(db, `CALL p(options => PARSE_JSON(?))`, ['{"a": [1]}'])).toEqual([1]);
    expect(failure(db, `CALL p('{"a": 1}')`).code).toBe('001044');
  });

  test('a cancellation cannot be caught', () => {
    const call = define("try { one('SELECT 1') } catch (e) {} return 1");
    db.intercept(({ depth }) => {
      if (depth > 0) throw new Cancellation('timeout');
    });
    expect(() => db.execute(call)).toThrow(Cancellation);
    db.intercept(null);
  });
});

test('CREATE PROCEDURE refuses a NUMBER in JavaScript, and an ambiguous overload', () => {
  const create = (parameters: string) =>
    `CREATE OR REPLACE PROCEDURE p(${parameters}) RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return A'`;
  const db = freshSandbox(create('a FLOAT'));
  expect(failure(db, create('a INT')).message).toContain("does not support type 'NUMBER(38,0)'");
  expect(failure(db, create('a FLOAT, b FLOAT DEFAULT 1')).code).toBe('000949');
  db.execute('DROP PROCEDURE p(FLOAT)');
  db.execute(create('a FLOAT, b FLOAT DEFAULT 1'));
  expect(scalar(db, 'CALL p(2)')).toBe(2);
});

test("owner's rights read names in the procedure's schema, and caller's rights in the caller's", () => {
  const create = (
    rights: string,
  ) => `CREATE PROCEDURE as_${rights}() RETURNS VARCHAR LANGUAGE JAVASCRIPT EXECUTE AS ${rights}
    AS $$ const r = snowflake.execute({ sqlText: 'SELECT CURRENT_SCHEMA()' }); r.next(); return r.getColumnValue(1) $$;`;
  const db = freshSandbox(`${create('OWNER')} ${create('CALLER')} USE SCHEMA public`);
  expect([scalar(db, 'CALL sales.as_owner()'), scalar(db, 'CALL sales.as_caller()')]).toEqual(['SALES', 'PUBLIC']);
});
