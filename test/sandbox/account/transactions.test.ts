import { expect, test } from 'vitest';
import type { Connection } from '../../../src/sandbox/index.js';
import { failure, freshSandbox, rows, runScript } from '../../support/sandbox.js';

const TABLE = 'CREATE TABLE t (n INT); INSERT INTO t VALUES (1);';
const seen = (db: Connection) => rows(db, 'SELECT n FROM t ORDER BY n').flat();
const procedure = (body: string) => `CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL AS $$ BEGIN ${body} END $$;`;

test('a failed statement is undone alone, and the transaction stays open', () => {
  const db = freshSandbox(`${TABLE} BEGIN TRANSACTION; INSERT INTO t VALUES (2)`);
  failure(db, "INSERT INTO t VALUES (3), ('x')");
  failure(db, 'INSERT OVERWRITE INTO t SELECT 1 / (n - 2) FROM t');
  expect([seen(db), seen(db.newSession())]).toEqual([[1, 2], [1]]);
  db.execute('COMMIT');
  expect(seen(db.newSession())).toEqual([1, 2]);
});

test('ROLLBACK undoes every kind of DML', () => {
  const db = freshSandbox(
    `${TABLE} BEGIN; INSERT INTO t VALUES (2); UPDATE t SET n = n * 10; INSERT INTO t VALUES (3)`,
  );
  expect(seen(db)).toEqual([3, 10, 20]);
  runScript(db, 'TRUNCATE t; ROLLBACK');
  expect(seen(db)).toEqual([1]);
});

test('DDL commits', () => {
  const db = freshSandbox(`${TABLE} BEGIN; INSERT INTO t VALUES (2); CREATE TEMP TABLE u (a INT); ROLLBACK`);
  expect(seen(db)).toEqual([1, 2]);
});

test('each statement reads what is committed, and a lock stops changes but not inserts', () => {
  const db = freshSandbox(`${TABLE} BEGIN; UPDATE t SET n = 5`);
  const other = db.newSession();
  other.execute('INSERT INTO t VALUES (2)');
  expect(failure(other, 'DELETE FROM t').code).toBe('000625');
  expect([seen(db), seen(other)]).toEqual([
    [2, 5],
    [1, 2],
  ]);
  db.execute('COMMIT');
  expect(seen(other)).toEqual([2, 5]);
});

test('with AUTOCOMMIT off, DML begins a transaction, which a procedure must end', () => {
  const db = freshSandbox(`${TABLE} ${procedure('INSERT INTO t VALUES (9);')}
    ALTER SESSION SET autocommit=False; INSERT INTO t VALUES (2); ROLLBACK`);
  expect(failure(db, 'CALL p()').message).toContain('is incomplete and it was rolled back');
  expect(seen(db)).toEqual([1]);
});

test("a procedure joins its caller's transaction, and its own is independent", () => {
  const db =
    freshSandbox(`${TABLE} ${procedure('INSERT INTO t VALUES (2); BEGIN TRANSACTION; INSERT INTO t VALUES (3); COMMIT;')}
    BEGIN; CALL p(); ROLLBACK`);
  expect(seen(db)).toEqual([1, 3]);
});

test("a procedure cannot end its caller's transaction", () => {
  const db = freshSandbox(`${procedure('COMMIT;')} BEGIN`);
  expect(failure(db, 'CALL p()').message).toContain('started at a different scope');
});

test('the interceptor can race a procedure from another session, and can fail its statements', () => {
  const db = freshSandbox(
    `${TABLE} ${procedure(`BEGIN TRANSACTION; INSERT INTO t VALUES (2); COMMIT; DELETE FROM t;
    EXCEPTION WHEN STATEMENT_ERROR THEN RETURN LENGTH(SQLERRM);`)}`,
  );
  const other = db.newSession();
  const depths: number[] = [];
  db.intercept(({ sql, depth }) => {
    depths.push(depth);
    if (sql === 'COMMIT') other.execute('INSERT INTO t SELECT 10 * COUNT(*) FROM t');
    if (sql.startsWith('DELETE')) throw new Error('fault');
  });
  const before = db.counters.statements;
  expect(rows(db, 'CALL p()')).toEqual([['fault'.length]]);
  expect([depths, db.counters.statements - before]).toEqual([[0, 1, 1, 1, 1], 6]);
  expect(seen(db)).toEqual([1, 2, 10]);
});
