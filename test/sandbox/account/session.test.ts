import { expect, test } from 'vitest';
import { failure, freshSandbox, records, rows, scalar } from '../../support/sandbox.js';

test('runs what schemachange sends around a script', () => {
  const db = freshSandbox(`
    ALTER SESSION SET autocommit=False; USE ROLE IDENTIFIER('deployer'); USE WAREHOUSE IDENTIFIER('wh');
    USE DATABASE IDENTIFIER('shop'); ALTER SESSION SET QUERY_TAG = 'schemachange 4.4.0;R__a.sql';
    CREATE SCHEMA IF NOT EXISTS shop.history;
    CREATE TABLE IF NOT EXISTS shop.history.changes (script VARCHAR, installed_on TIMESTAMP_LTZ);
    INSERT INTO changes VALUES ('a', CURRENT_TIMESTAMP); COMMIT`);
  expect(rows(db, 'SELECT CURRENT_ROLE(), CURRENT_WAREHOUSE(), CURRENT_SCHEMA()')).toEqual([
    ['DEPLOYER', 'WH', 'HISTORY'],
  ]);
  expect(
    scalar(db, `SELECT COUNT(1) FROM shop.INFORMATION_SCHEMA.SCHEMATA WHERE SCHEMA_NAME = REPLACE('"HISTORY"','"','')`),
  ).toBe(1);
  expect(
    scalar(db, "SELECT created <= last_altered FROM shop.INFORMATION_SCHEMA.TABLES WHERE table_name = 'CHANGES'"),
  ).toBe(true);
});

test('variables and parameters belong to one session', () => {
  const db = freshSandbox(
    "CREATE TABLE t AS SELECT 4 AS n; SET (name, n) = ('t', 1 + 1); ALTER SESSION SET TIMEZONE = 'Asia/Tokyo'",
  );
  expect(rows(db, 'SELECT n * $n, HOUR(CURRENT_TIMESTAMP()) FROM IDENTIFIER($name)')).toEqual([[8, 19]]);
  const other = db.newSession();
  expect(scalar(other, 'SELECT HOUR(CURRENT_TIMESTAMP())')).toBe(3);
  expect(failure(other, 'SELECT $n').message).toContain('$N');
  expect(failure(db, "ALTER SESSION SET TIMEZONE = 'Mars'").code).toBe('001008');
});

test('INFORMATION_SCHEMA describes tables, views and columns', () => {
  const db = freshSandbox(`
    CREATE TABLE t (id NUMBER(9, 2) NOT NULL, "note" VARCHAR(5)); INSERT INTO t VALUES (1, 'x');
    CREATE VIEW v AS SELECT id FROM t`);
  expect(rows(db, 'SELECT table_name, table_type, row_count FROM information_schema.tables ORDER BY 1')).toEqual([
    ['T', 'BASE TABLE', 1],
    ['V', 'VIEW', null],
  ]);
  const columns = `SELECT column_name, data_type, is_nullable, numeric_scale, character_maximum_length
    FROM information_schema.columns WHERE table_name = 'T' ORDER BY ordinal_position`;
  expect(rows(db, columns)).toEqual([
    ['ID', 'NUMBER', 'NO', 2, null],
    ['note', 'TEXT', 'YES', null, 5],
  ]);
});

test('the last change of a table, or of the tables under a view, moves only when rows change', () => {
  const db = freshSandbox('CREATE TABLE t (n INT); CREATE VIEW v AS SELECT n FROM t');
  const changed = () => scalar(db, "SELECT SYSTEM$LAST_CHANGE_COMMIT_TIME('v')");
  const first = changed();
  db.execute('DELETE FROM t');
  expect(changed()).toBe(first);
  db.execute('INSERT INTO t VALUES (1)');
  expect(changed()).not.toBe(first);
});

test('SHOW filters, and RESULT_SCAN reads its result', () => {
  const db = freshSandbox(
    'CREATE TABLE a_1 (n INT); CREATE TABLE ab1 (n INT); CREATE SCHEMA other; CREATE TABLE a_2 (n INT)',
  );
  const names = (sql: string) => records(db, sql).map(({ name }) => name);
  expect(names('SHOW TABLES')).toEqual(['A_2']);
  expect(names("SHOW TABLES LIKE 'a\\\\_%' IN DATABASE shop")).toEqual(['A_2', 'A_1']);
  expect(names("SHOW TABLES IN SCHEMA shop.sales STARTS WITH 'AB'")).toEqual(['AB1']);
  expect(rows(db, 'SELECT "name", "rows" FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))')).toEqual([['AB1', 0]]);
});

test('a pipe passes each result on', () => {
  const db = freshSandbox('CREATE TABLE t (n INT)');
  expect(rows(db, `SHOW TABLES ->> SELECT '->>' AS a ->> SELECT a, "name" FROM $1 JOIN $2 ON TRUE;`)).toEqual([
    ['->>', 'T'],
  ]);
});

test('dropping a schema drops what is in it', () => {
  const db = freshSandbox(`CREATE SCHEMA s; CREATE TABLE t (n INT);
    CREATE PROCEDURE p() RETURNS INT AS BEGIN RETURN 1; END; DROP SCHEMA s; CREATE SCHEMA s`);
  expect([failure(db, 'SELECT * FROM t').code, failure(db, 'CALL p()').code]).toEqual(['002003', '002140']);
});
