import { beforeEach, expect, test } from 'vitest';
import { rows, runScript, useSandbox } from '../../support/sandbox.js';
import { errors } from './answers.js';

const db = useSandbox();
const stock = () => rows(db, 'SELECT id, label, price FROM stock ORDER BY id');

beforeEach(() =>
  runScript(
    db,
    `CREATE OR REPLACE TABLE stock (id INT NOT NULL, label VARCHAR(5) DEFAULT 'new', price NUMBER(5, 2), seen TIMESTAMP_LTZ, extra VARIANT);
     INSERT INTO stock (id, label, price) VALUES (1, 'one', 1), (2, 'two', 2);`,
  ),
);

test('INSERT fills defaults and converts each value to its column', () => {
  db.execute(
    "INSERT INTO stock (price, id, label, seen) VALUES ('1.005', 3, DEFAULT, '2025-01-01'), (2, '4', 44, CURRENT_TIMESTAMP(0))",
  );
  db.execute("INSERT INTO stock (id, extra) (SELECT 5, PARSE_JSON('[1]'))");
  expect(rows(db, 'SELECT * FROM stock WHERE id > 2 ORDER BY id')).toEqual([
    [3, 'new', 1.01, '2025-01-01T00:00:00.000-08:00', null],
    [4, '44', 2, '2026-05-01T03:00:00.000-07:00', null],
    [5, 'new', null, null, [1]],
  ]);
});

test('INSERT OVERWRITE can read the rows that it replaces', () => {
  db.execute('INSERT OVERWRITE INTO stock (id) SELECT SUM(id) FROM stock');
  expect(stock()).toEqual([[3, 'new', null]]);
});

test('UPDATE reads the old row, and may join', () => {
  db.execute(
    'UPDATE stock s SET s.id = price + 10, price = s.id * n.f, label = DEFAULT FROM (SELECT 2 id, 1.5 f) n WHERE n.id = s.id',
  );
  expect(stock()).toEqual([
    [1, 'one', 1],
    [12, 'new', 3],
  ]);
});

test('DELETE may join', () => {
  expect(db.execute('DELETE FROM stock USING TABLE(FLATTEN([2, 2])) f WHERE stock.id = f.value').rowsAffected).toBe(1);
  expect(stock()).toEqual([[1, 'one', 1]]);
});

test('MERGE takes the first clause that applies, and inserts every unmatched row', () => {
  const result =
    db.execute(`MERGE INTO stock t USING (VALUES (1, 0), (2, 7), (3, 8), (3, 8)) s(id, price) ON t.id = s.id
    WHEN MATCHED AND s.price = 0 THEN DELETE
    WHEN MATCHED THEN UPDATE SET price = s.price + t.price
    WHEN NOT MATCHED THEN INSERT (id, price) VALUES (id, s.price)`);
  expect(result.rows).toEqual([[2, 1, 1]]);
  expect(stock()).toEqual([
    [2, 'two', 9],
    [3, 'new', 8],
    [3, 'new', 8],
  ]);
});

errors(db, [
  ["INSERT INTO stock (label) VALUES ('x')", 'NULL result in a non-nullable column'],
  ['UPDATE stock SET id = NULL', 'NULL result in a non-nullable column'],
  ["INSERT INTO stock (id, label) VALUES (3, 'toolong')", "String 'toolong' is too long"],
  ['INSERT INTO stock (id, price) VALUES (3, 1000)', 'out of representable range'],
  ['INSERT INTO stock VALUES (3)', 'expecting 5 but got 1'],
  ['INSERT INTO stock (id, nope) VALUES (3, 3)', "invalid identifier 'NOPE'"],
  ["INSERT INTO stock (id, extra) VALUES (3, PARSE_JSON('1'))", 'in VALUES clause'],
  ['INSERT INTO stock (id, label) VALUES (3, UUID_STRING())', 'in VALUES clause'],
  ["INSERT INTO stock (id, extra) SELECT 3, '{}'", 'expecting VARIANT but got VARCHAR(2) for column EXTRA'],
  [
    'MERGE INTO stock t USING (VALUES (1), (1)) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET price = 0',
    'Duplicate row detected',
  ],
  [
    'MERGE INTO stock t USING stock s ON TRUE WHEN MATCHED THEN DELETE WHEN MATCHED AND TRUE THEN DELETE',
    'Unreachable merge case',
  ],
]);

test.each([0, 1500])('MERGE gives each source row to one clause, beside %i other rows', (others) => {
  db.execute(`INSERT INTO stock (id) SELECT -1 FROM TABLE(GENERATOR(ROWCOUNT => ${others}))`);
  const [counts = []] = rows(
    db,
    `MERGE INTO stock USING (SELECT UNIFORM(2, 3, RANDOM()) k FROM TABLE(GENERATOR(ROWCOUNT => 400))) ON id = 1 AND k = 0
     WHEN NOT MATCHED AND k = 2 AND UNIFORM(0, 1, RANDOM()) = 0 THEN INSERT (id) VALUES (8)
     WHEN NOT MATCHED THEN INSERT (id) VALUES (9)`,
  );
  expect(counts).toEqual([400]);
});

test('MERGE tests a condition only on the rows that reach its clause', () => {
  db.execute(
    `MERGE INTO stock USING (SELECT * FROM VALUES (1, 'gone'), (2, '5'), (3, 'three')) s (k, x) ON id = k
     WHEN MATCHED AND x = 'gone' THEN DELETE
     WHEN MATCHED AND x::INT = 5 THEN UPDATE SET price = x
     WHEN NOT MATCHED THEN INSERT (id, label) VALUES (k, x)`,
  );
  expect(stock()).toEqual([
    [2, 'two', 5],
    [3, 'three', null],
  ]);
});

test('MERGE can make more changes than a small table has rows', () => {
  db.execute('INSERT OVERWRITE INTO stock (id) SELECT SEQ4() FROM TABLE(GENERATOR(ROWCOUNT => 600))');
  db.execute(
    `MERGE INTO stock USING (SELECT SEQ4() k FROM TABLE(GENERATOR(ROWCOUNT => 1200))) ON id = k
     WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (k)`,
  );
  expect(rows(db, 'SELECT COUNT(*), MIN(id) FROM stock')).toEqual([[600, 600]]);
});
