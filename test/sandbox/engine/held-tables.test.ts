import { expect, test } from 'vitest';
import { MAX_HELD_ROWS } from '../../../src/sandbox/engine/held-rows.js';
import { branchesOf } from '../../../src/sandbox/engine/shape.js';
import { failure, freshSandbox, rows, runScript, scalar } from '../../support/sandbox.js';

const generated = (count: number) => `TABLE(GENERATOR(ROWCOUNT => ${count}))`;

test('values of every type are the same in a small table and in a large one', () => {
  const values = String.raw`'\uFEFFit''s "\\ \0 😀', '', NULL::VARCHAR, 0.1::FLOAT + 0.2::FLOAT, 'NaN'::FLOAT, '-inf'::FLOAT,
    1234567890123456789012345678.0123456789::NUMBER(38, 10), TRUE, TO_BINARY('005CFF27', 'HEX'), '0001-01-01'::DATE,
    '23:59:59.999999'::TIME, '1500-03-01 01:02:03.000004'::TIMESTAMP_NTZ, '1969-11-01 01:30:00.000001'::TIMESTAMP_LTZ,
    '2026-05-01 10:00:00 +05:45'::TIMESTAMP_TZ, PARSE_JSON('null'), PARSE_JSON('{"a": [1.10, "x", null]}')`;
  const names = Array.from({ length: 16 }, (_, index) => `C${index}`).join();
  const copies = (count: number) => `SELECT v.* FROM (SELECT ${values}) v (${names}), ${generated(count)}`;
  const db = freshSandbox(`CREATE TABLE SMALL AS ${copies(1)}; CREATE TABLE LARGE AS ${copies(MAX_HELD_ROWS + 1)}`);
  const expected = rows(db, 'SELECT * FROM LARGE LIMIT 1');
  expect(rows(db, 'SELECT * FROM SMALL')).toEqual(expected);
  db.execute('UPDATE SMALL SET C1 = C1');
  expect(rows(db, 'SELECT * FROM SMALL')).toEqual(expected);
  expect(rows(db, 'SELECT s.* FROM SMALL s, LARGE LIMIT 1')).toEqual(expected);
});

test.each([0, MAX_HELD_ROWS - 1, MAX_HELD_ROWS + 1])('the same query follows each change to %i other rows', (count) => {
  const db = freshSandbox(`CREATE TABLE T AS SELECT 0::INT AS N FROM ${generated(count)};
    CREATE TABLE LARGE AS SELECT 1 AS N FROM ${generated(MAX_HELD_ROWS + 1)}`);
  const steps: [string, number[]][] = [
    ['INSERT INTO T VALUES (1)', [1]],
    ['BEGIN; INSERT INTO T VALUES (2), (2)', [1, 2, 2]],
    ['COMMIT', [1, 2, 2]],
    ['UPDATE T SET N = N * 10', [10, 20, 20]],
    ['BEGIN; DELETE FROM T USING (VALUES (20), (20)) v (M) WHERE N = M', [10]],
    ['ROLLBACK', [10, 20, 20]],
    ['MERGE INTO T USING (SELECT 10 AS M) ON N = M WHEN MATCHED THEN UPDATE SET N = 5', [5, 20, 20]],
    ['DELETE FROM T WHERE N = 20', [5]],
    ['INSERT OVERWRITE INTO T SELECT MAX(N) + 1 FROM T', [6]],
    ['DELETE FROM T', []],
    ['CREATE OR REPLACE TABLE T AS SELECT 7::INT AS N', [7]],
  ];
  for (const [script, expected] of steps) {
    runScript(db, script);
    expect(rows(db, 'SELECT N FROM T WHERE N > 0 ORDER BY 1').flat(), script).toEqual(expected);
    expect(rows(db, 'SELECT N FROM T WHERE N >= (SELECT MAX(N) FROM LARGE) ORDER BY 1').flat()).toEqual(expected);
  }
});

test.each([0, MAX_HELD_ROWS])('MERGE and UPDATE read the old rows, and change each once, beside %i others', (count) => {
  const db = freshSandbox(`CREATE TABLE T AS SELECT 0::INT AS N, 0::INT AS ROWID FROM ${generated(count)};
    INSERT INTO T VALUES (1, 0), (2, 0), (2, 0), (3, 0)`);
  const merge = (clauses: string) =>
    `MERGE INTO T USING (SELECT N + 1 AS M FROM T WHERE N > 0) ON N = M ${clauses} WHEN NOT MATCHED THEN INSERT VALUES (M, 9)`;
  const changed = () => rows(db, 'SELECT N, ROWID FROM T WHERE N <> 0 ORDER BY 1').map(String);
  expect(failure(db, merge('WHEN MATCHED THEN UPDATE SET N = 7')).code).toBe('100090');
  expect(failure(db, 'UPDATE T SET N = ROW_NUMBER() OVER (ORDER BY N)').code).toBe('002037');
  expect(changed()).toEqual(['1,0', '2,0', '2,0', '3,0']);
  expect(rows(db, merge('WHEN MATCHED AND M = 3 THEN DELETE WHEN MATCHED THEN UPDATE SET N = 4'))).toEqual([[1, 2, 1]]);
  expect(db.execute('UPDATE T SET ROWID = ROWID + 1 FROM (VALUES (4), (4)) v (M) WHERE N = M').rowsAffected).toBe(3);
  expect(changed().sort()).toEqual(['1,0', '4,1', '4,1', '4,10']);
});

test('a DELETE counts each row once, and a write that fails changes nothing', () => {
  const db = freshSandbox('CREATE TABLE T (N INT NOT NULL); INSERT INTO T VALUES (1), (1), (2)');
  expect(db.execute('DELETE FROM T USING (VALUES (1), (1), (1)) v (M) WHERE N = M').rowsAffected).toBe(2);
  expect(failure(db, 'INSERT INTO T VALUES (3), (NULL)').code).toBe('100072');
  expect(failure(db, 'DELETE FROM T WHERE 1 / (N - 2) > 0').code).toBe('100051');
  expect(rows(db, 'SELECT N FROM T')).toEqual([[2]]);
});

test('a cross join of subqueries gives the same whether or not they run apart', () => {
  const db = freshSandbox(`CREATE TABLE SMALL AS SELECT 1::INT AS N UNION ALL SELECT 2;
    CREATE TABLE LARGE AS SELECT 3::INT AS N FROM ${generated(MAX_HELD_ROWS + 1)}`);
  const factors = ['N FROM SMALL', 'SUM(N) AS N FROM LARGE', 'COUNT(*), MAX(N) FROM LARGE WHERE FALSE', 'N FROM SMALL'];
  const joined = (more: string[]) =>
    `SELECT * FROM ${[...factors, ...more].map((each, at) => `(SELECT ${each}) S${at}`).join(' CROSS JOIN ')}`;
  const answer = (sql: string) => {
    const { columns, rows } = db.execute(sql);
    return { columns, rows: rows.map(String).sort() };
  };
  expect(answer(joined([])).rows).toEqual(['1,3003,0,,1', '1,3003,0,,2', '2,3003,0,,1', '2,3003,0,,2']);
  expect(answer(joined([]))).toEqual(answer(`${joined([])} WHERE TRUE`));
  expect(rows(db, joined(['N FROM LARGE WHERE N = 0']))).toEqual([]);
  for (const table of ['SMALL', 'LARGE']) expect(failure(db, joined([`N / 0 FROM ${table}`])).code).toBe('100051');
});

test('sandboxes share plans but no rows', () => {
  const [one, two] = [1, 2].map((n) => freshSandbox(`CREATE TABLE T AS SELECT ${n}::INT AS N`));
  expect([one!, two!, one!].map((db) => scalar(db, 'SELECT N FROM T'))).toEqual([1, 2, 1]);
});

test('text that looks like the name of a table stays text', () => {
  const db = freshSandbox(`CREATE TABLE T AS SELECT 'table_1' AS "table_2"`);
  const texts = Array.from({ length: 9 }, (_, id) => `table_${id} make_timestamptz(1777777777777777)`).join();
  expect(rows(db, `SELECT "table_2", '${texts}' FROM T`)).toEqual([['table_1', texts]]);
});

test.each(['UUID_STRING()', 'RANDOM()', 'CURRENT_TIMESTAMP()'])('%s is new each time', (value) => {
  const db = freshSandbox();
  const read = () => scalar(db, `SELECT ${value} UNION ALL SELECT NULL`);
  expect(new Set([read(), read(), read()]).size).toBe(3);
});

test('only a plain UNION ALL is cut into branches', () => {
  expect(branchesOf("(SELECT ')') UNION ALL ((a) UNION (b))")).toEqual(["SELECT ')'", '(a) UNION (b)']);
  for (const whole of ['(a) UNION ALL (b) LIMIT 1', '(a) UNION ALL (b) EXCEPT (c)', '(a) UNION ALL BY NAME (b)']) {
    expect(branchesOf(whole)).toEqual([whole]);
  }
});
