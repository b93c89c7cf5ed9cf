import { expect, onTestFinished, test } from 'vitest';
import { openSandbox } from '../../../src/sandbox/index.js';

/** V is long enough for its rows to be kept. */
function withView(columns: string) {
  const db = openSandbox({ database: 'D', schema: 'S' });
  onTestFinished(() => db.close());
  db.execute('CREATE TABLE T AS SELECT 1::INT AS N');
  db.execute(`CREATE VIEW V AS SELECT ${columns} FROM T WHERE N::VARCHAR <> '${'x'.repeat(1000)}'`);
  return { db, read: (session = db) => session.execute('SELECT * FROM V ORDER BY 1').rows.flat() };
}

test('a view follows every change to its table', () => {
  const { db, read } = withView('N');
  const seen = [
    'SELECT 1',
    'INSERT INTO T VALUES (2)',
    'UPDATE T SET N = N * 10',
    'INSERT OVERWRITE INTO T VALUES (3)',
    'CREATE OR REPLACE TABLE T AS SELECT 4 AS N',
    'TRUNCATE TABLE T',
  ].map((change) => db.execute(change) && read());
  expect(seen).toEqual([[1], [1, 2], [10, 20], [3], [4], []]);
});

test("a view shows a transaction's rows to that transaction alone", () => {
  const { db, read } = withView('N');
  const other = db.newSession();
  db.execute('BEGIN');
  db.execute('INSERT INTO T VALUES (2)');
  expect([read(), read(other)]).toEqual([[1, 2], [1]]);
  db.execute('INSERT INTO T VALUES (3)');
  expect(read()).toEqual([1, 2, 3]);
  db.execute('COMMIT');
  expect(read(other)).toEqual([1, 2, 3]);
});

test.each(['CURRENT_TIMESTAMP()', 'UUID_STRING()'])('a view of %s is new each time', (column) => {
  const { read } = withView(`${column} AS X`);
  expect(read()).not.toEqual(read());
});

test('a large view is whole, and each read of it counts', () => {
  const { db } = withView('N');
  db.execute('INSERT INTO T SELECT 1 FROM TABLE(GENERATOR(ROWCOUNT => 30000))');
  const before = db.counters.tableReads.get('D.S.T');
  expect(db.execute('SELECT COUNT(*) FROM V').rows).toEqual([[30_001]]);
  expect(db.counters.tableReads.get('D.S.T')).toBe(before + 1);
});
