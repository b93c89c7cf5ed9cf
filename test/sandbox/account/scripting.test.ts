import { describe, expect, test } from 'vitest';
import { failure, freshSandbox, records, runScript, scalar, useSandbox } from '../../support/sandbox.js';

test('a hand-written procedure looks up a steward, lists failures and sends them', () => {
  const db = freshSandbox(`
    CREATE NOTIFICATION INTEGRATION mail TYPE = EMAIL ENABLED = TRUE;
    CREATE TABLE stewards AS SELECT 'ORDERS' AS table_name, 'ops@example.com' AS email;
    CREATE TABLE failures AS SELECT 'b' AS rule UNION ALL SELECT 'a';
    CREATE PROCEDURE notify(table_fqn STRING) RETURNS STRING LANGUAGE SQL EXECUTE AS CALLER AS $$
    DECLARE
      recipient STRING;
      details STRING DEFAULT '';
      no_steward EXCEPTION (-20001, 'No steward is mapped.');
    BEGIN
      SELECT email INTO :recipient FROM stewards WHERE table_name = :table_fqn;
      IF (recipient IS NULL) THEN RAISE no_steward; END IF;
      SELECT LISTAGG(rule, ', ') WITHIN GROUP (ORDER BY rule) INTO :details FROM failures;
      CALL SYSTEM$SEND_EMAIL('mail', :recipient, 'Failures in ' || :table_fqn, :details);
      RETURN 'Sent to ' || recipient;
    END;
    $$`);
  expect(scalar(db, "CALL notify('ORDERS')")).toBe('Sent to ops@example.com');
  expect(db.outbox).toMatchObject([{ to: ['ops@example.com'], subject: 'Failures in ORDERS', body: 'a, b' }]);
  expect(failure(db, "CALL notify('OTHER')")).toMatchObject({
    code: '-20001',
    sqlState: 'P0001',
    message: expect.stringMatching(/^Uncaught exception of type 'NO_STEWARD' on line 8 .* No steward is mapped\.$/),
  });
});

describe('blocks', () => {
  const db = useSandbox();
  runScript(
    db,
    `
    CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2), (3);
    CREATE PROCEDURE twice(x FLOAT) RETURNS VARIANT LANGUAGE JAVASCRIPT AS 'return { result: X * 2 }';
    CREATE PROCEDURE fails() RETURNS INT AS DECLARE e EXCEPTION (-20002, 'no'); BEGIN RAISE e; END;
    CREATE PROCEDURE above(low INT) RETURNS TABLE() AS
      BEGIN LET r RESULTSET := (EXECUTE IMMEDIATE 'SELECT n FROM t WHERE n > ?' USING (low)); RETURN TABLE(r); END`,
  );
  const block = (body: string) => `EXECUTE IMMEDIATE $$ DECLARE s INT DEFAULT 0; e EXCEPTION; BEGIN ${body} END; $$`;

  test.each([
    ['FOR i IN REVERSE 1 TO 3 DO s := s * 10 + i; END FOR; RETURN s;', 321],
    [
      'WHILE (s < 9) DO s := s + 1; IF (s < 4) THEN CONTINUE; ELSEIF (s = 5) THEN BREAK; END IF; END WHILE; RETURN s;',
      5,
    ],
    [
      'REPEAT s := s + 1; UNTIL (s >= 2) END REPEAT; LOOP LOOP BREAK outside; END LOOP; s := 0; END LOOP outside; RETURN s;',
      2,
    ],
    ["CASE (s) WHEN 1 THEN RETURN 'one'; ELSE RETURN 'other'; END CASE;", 'other'],
    ['LET r RESULTSET := (SELECT n FROM t); FOR rec IN r DO s := s + rec.n; END FOR; RETURN s;', 6],
    [
      'LET c CURSOR FOR SELECT n FROM t WHERE n > ? ORDER BY n; s := 1; OPEN c USING (s); FETCH c INTO s; CLOSE c; RETURN s;',
      2,
    ],
    ['s := (SELECT MAX(n) FROM t); RETURN :s;', 3],
    ['s := 2; RETURN SYSTEM$WAIT(s);', 'waited 2 seconds'],
    ['s := 1.6; RETURN s;', 2],
    ['SELECT n INTO :s FROM t WHERE n > 5; RETURN s;', null],
    ['LET v VARIANT; CALL twice(4) INTO :v; RETURN v:result::INT;', 8],
    [
      'UPDATE t SET n = n WHERE n > 1; s := SQLROWCOUNT; SELECT 1; RETURN ARRAY_CONSTRUCT(s, SQLROWCOUNT IS NULL);',
      [2, true],
    ],
    ['SELECT 7; LET id VARCHAR := SQLID; SELECT 8; SELECT $1 INTO :s FROM TABLE(RESULT_SCAN(:id)); RETURN s;', 7],
    ['RAISE e; EXCEPTION WHEN STATEMENT_ERROR THEN RETURN 0; WHEN e THEN RETURN SQLCODE;', -20000],
    ['s := 1 / s; EXCEPTION WHEN EXPRESSION_ERROR THEN RETURN SQLCODE;', 100051],
    ['CALL fails(); EXCEPTION WHEN STATEMENT_ERROR THEN RETURN SQLCODE || SQLSTATE;', '-20002P0001'],
    [
      'BEGIN SELECT * FROM nope; EXCEPTION WHEN OTHER THEN s := 1; RAISE; END; EXCEPTION WHEN OTHER THEN RETURN s + SQLCODE;',
      2004,
    ],
  ])('%s', (body, expected) => {
    expect(scalar(db, block(body))).toEqual(expected);
  });

  test.each([
    ['SELECT s FROM t;', "invalid identifier 'S'"],
    ['SELECT n INTO :s FROM t;', 'exactly 1 returned row'],
    ['LET v INT := 1; RAISE e; EXCEPTION WHEN OTHER THEN RETURN v;', "invalid identifier 'V'"],
    ['DECLARE v INT DEFAULT 1 / s; BEGIN NULL; EXCEPTION WHEN OTHER THEN NULL; END;', 'Division by zero'],
    ['LET c CURSOR FOR SELECT n FROM t; FOR rec IN c DO LET v := rec.n; END FOR;', 'cannot have its type inferred'],
    ['IF (FALSE) THEN SELECT FROM; END IF;', 'syntax error'],
    ['IF s = 0 THEN NULL; END IF;', 'syntax error'],
    ["DECLARE bad EXCEPTION (-1, 'x'); BEGIN NULL; END;", 'Invalid error code'],
  ])('%s is refused', (body, message) => {
    expect(failure(db, block(body)).message).toContain(message);
  });

  test('a procedure can return a table', () => {
    expect(records(db, 'CALL above(2)')).toEqual([{ N: 3 }]);
  });
});
