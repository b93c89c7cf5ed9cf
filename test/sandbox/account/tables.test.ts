import { describe, expect, test } from 'vitest';
import { failure, freshSandbox, records, rows, runScript, scalar, useSandbox } from '../../support/sandbox.js';

describe('tables', () => {
  test('fill in defaults and enforce NOT NULL, but not keys', () => {
    const db = freshSandbox(`
      CREATE TABLE t (id INT PRIMARY KEY, flag VARCHAR(1) DEFAULT 'Y' NOT NULL COMMENT 'x', UNIQUE (flag)) COMMENT = 'y';
      INSERT INTO t (id) VALUES (1), (1)`);
    expect(rows(db, 'SELECT * FROM t')).toEqual([
      [1, 'Y'],
      [1, 'Y'],
    ]);
    expect(failure(db, 'INSERT INTO t VALUES (2, NULL)').code).toBe('100072');
  });

  test('report what DML did', () => {
    const db = freshSandbox('CREATE TABLE t (id INT, n INT); INSERT INTO t VALUES (1, 0), (2, 0)');
    const merge = `MERGE INTO t USING (SELECT 2 AS id UNION ALL SELECT 3) s ON t.id = s.id
      WHEN MATCHED THEN UPDATE SET n = 5 WHEN NOT MATCHED THEN INSERT (id, n) VALUES (s.id, 1)`;
    expect(records(db, merge)).toEqual([{ 'number of rows inserted': 1, 'number of rows updated': 1 }]);
    expect(db.execute('UPDATE t SET n = n + 1 WHERE id > ?', [1]).rowsAffected).toBe(2);
    expect(db.execute('DELETE FROM t WHERE n = 0').rowsAffected).toBe(1);
    db.execute('INSERT OVERWRITE INTO t SELECT id * 10, n FROM t');
    expect(rows(db, 'SELECT * FROM t ORDER BY 1')).toEqual([
      [20, 6],
      [30, 2],
    ]);
    db.execute('TRUNCATE TABLE t');
    expect(scalar(db, 'SELECT COUNT(*) FROM t')).toBe(0);
  });

  test('can be replaced from their own rows, and survive a replacement that fails', () => {
    const db = freshSandbox('CREATE TABLE t AS SELECT 1 AS n; CREATE OR REPLACE TABLE t AS SELECT n + 1 AS n FROM t');
    failure(db, 'CREATE OR REPLACE TABLE t AS SELECT 1 / (n - 2) AS n FROM t');
    db.execute('CREATE TABLE IF NOT EXISTS t (other INT)');
    expect(records(db, 'SELECT * FROM t')).toEqual([{ N: 2 }]);
  });

  test('keep their rows through changes of columns and names', () => {
    const db = freshSandbox(`
      CREATE TABLE t (a INT, "a" VARCHAR(2), gone INT); INSERT INTO t VALUES (1, 'x', 0);
      ALTER TABLE t ADD COLUMN IF NOT EXISTS a VARCHAR; ALTER TABLE t ADD COLUMN b INT DEFAULT 7, c DATE;
      ALTER TABLE t DROP COLUMN gone; ALTER TABLE t RENAME COLUMN "a" TO d; ALTER TABLE t ALTER COLUMN d SET DATA TYPE VARCHAR(9);
      CREATE TABLE u LIKE t; ALTER TABLE t SWAP WITH u; ALTER TABLE u RENAME TO v; CREATE TABLE w CLONE v`);
    expect(records(db, 'SELECT * FROM w')).toEqual([{ A: 1, D: 'x', B: 7, C: null }]);
    expect(rows(db, 'SELECT * FROM t')).toEqual([]);
  });

  test('that are temporary hide a permanent one from their own session only', () => {
    const db = freshSandbox('CREATE TABLE t AS SELECT 1 AS n; CREATE TEMP TABLE t AS SELECT 2 AS n');
    expect([scalar(db, 'SELECT n FROM t'), scalar(db.newSession(), 'SELECT n FROM t')]).toEqual([2, 1]);
    db.execute('DROP TABLE t');
    expect(scalar(db, 'SELECT n FROM t')).toBe(1);
  });
});

describe('views', () => {
  test('find names in their own schema, and read the clock at each use', () => {
    const db = freshSandbox(`
      CREATE TABLE t AS SELECT CURRENT_TIMESTAMP() AS seen;
      CREATE VIEW v (age) COPY GRANTS COMMENT = 'x' AS SELECT DATEDIFF('hour', seen, CURRENT_TIMESTAMP()) FROM t;
      CREATE SCHEMA other`);
    db.advance(7_200_000);
    expect(records(db, 'SELECT * FROM sales.v')).toEqual([{ AGE: 2 }]);
    expect(db.counters.tableReads.get('SHOP.SALES.T')).toBeGreaterThan(0);
  });

  test('over SELECT * break when the table gains a column', () => {
    const db = freshSandbox('CREATE TABLE t (a INT); CREATE VIEW v AS SELECT * FROM t; ALTER TABLE t ADD b INT');
    expect(failure(db, 'SELECT * FROM v').message).toContain('declared 1 column(s), but view query produces 2');
  });
});

describe('refusals', () => {
  const db = useSandbox();
  runScript(
    db,
    'CREATE TABLE t (a VARCHAR(5), n INT); INSERT INTO t VALUES (NULL, 1); CREATE VIEW v AS SELECT a FROM t',
  );

  test.each([
    ['SELECT * FROM nope', "Object 'NOPE' does not exist or not authorized."],
    ['SELECT * FROM nope.t', "Schema 'SHOP.NOPE' does not exist"],
    ['CREATE TABLE t (a INT)', 'already exists'],
    ['CREATE OR REPLACE TABLE v (a INT)', 'already exists as VIEW'],
    ['CREATE OR REPLACE TABLE IF NOT EXISTS u (a INT)', 'incompatible'],
    ['CREATE TABLE u (a INT, A INT)', 'duplicate column name'],
    ['CREATE TABLE u (order INT)', "unexpected 'order'"],
    ["CREATE TABLE u (a INT DEFAULT 'x')", 'Default value data type'],
    ['CREATE TABLE u AS SELECT n + 1 FROM t', 'Missing column specification'],
    ['CREATE VIEW w AS SELECT nope FROM t', 'invalid identifier'],
    ['ALTER TABLE t ADD COLUMN IF NOT EXISTS b INT DEFAULT 1', 'cannot be combined'],
    ['ALTER TABLE t ADD b TIMESTAMP_LTZ DEFAULT CURRENT_TIMESTAMP()', 'Invalid column default'],
    ['ALTER TABLE t ALTER a SET NOT NULL', 'NULL'],
    ['ALTER TABLE t ALTER a TYPE VARCHAR(4)', 'cannot change column A'],
    ['DROP TABLE v', "Object found is of type 'VIEW'"],
    ["INSERT INTO v VALUES ('x')", 'must be a table'],
    ['SELECT 1; SELECT 2', 'Actual statement count'],
    ['-- nothing', 'Empty SQL statement'],
    ['SELEC 1', "unexpected 'SELEC'"],
  ])('as Snowflake does: %s', (sql, message) => {
    expect(failure(db, sql)).toMatchObject({ unsupported: false, message: expect.stringContaining(message) });
  });

  test.each([
    ['CREATE OR REPLACE STAGE s', 'CREATE STAGE'],
    ['CREATE TABLE u (id INT AUTOINCREMENT)', 'AUTOINCREMENT'],
    ['ALTER SESSION SET QUOTED_IDENTIFIERS_IGNORE_CASE = TRUE', 'QUOTED_IDENTIFIERS_IGNORE_CASE'],
    ['SELECT * FROM information_schema.stages', 'STAGES'],
  ])('by name: %s', (sql, name) => {
    expect(failure(db, sql)).toMatchObject({ unsupported: true, message: expect.stringContaining(name) });
  });
});
