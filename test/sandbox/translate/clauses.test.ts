import { beforeAll, expect, test } from 'vitest';
import { runScript, useSandbox } from '../../support/sandbox.js';
import { answers, errors, refusals, results } from './answers.js';

const db = useSandbox();

beforeAll(() =>
  runScript(
    db,
    `CREATE TABLE staff (id INT, boss INT, team VARCHAR, pay INT);
     INSERT INTO staff VALUES (1, NULL, 'a', 50), (2, 1, 'a', 30), (3, 2, 'b', NULL), (4, 9, 'b', 10);
     CREATE VIEW pay AS SELECT team, pay FROM staff;
     SET seed = 3`,
  ),
);

const SPINE = 'FROM TABLE(GENERATOR(ROWCOUNT => 4))';
const ASOF = 'SELECT 1 FROM staff a ASOF JOIN staff b MATCH_CONDITION';
const recursive = (step: string) => `WITH r (n) AS (SELECT 1 UNION ALL ${step}) SELECT * FROM r`;
const instant = (clock: string) => `SELECT '2026-01-01 ${clock}'::TIMESTAMP_TZ`;
const list = (value: string, query: string) => `LISTAGG(${value}, ' ') WITHIN GROUP (ORDER BY id) FROM (${query})`;

answers(db, [
  ['* FROM (SELECT 7) n, TABLE(GENERATOR(ROWCOUNT => 1))', 7],
  ['COUNT(*) FROM staff a INNER DIRECTED JOIN staff b ON a.id = b.boss FIRST(b)', 2],
  ['COUNT(*) FROM staff SAMPLE BLOCK (100) SEED ($seed)', 4],
  ['COUNT(*) FROM TABLE(GENERATOR(ROWCOUNT => 365 * 2))', 730],
  ['b.* FROM staff a JOIN staff b ON a.boss = b.id ORDER BY id LIMIT 1', 1, null, 'a', 50],
  ["* FROM pay PIVOT (SUM(pay) FOR team IN ('a', 'b', 'c'))", 80, 10, null],
  ["x, y FROM pay PIVOT (COUNT(pay) FOR team IN ('a', 'b')) AS p (x, y)", 2, 1],
  [`"'a'", c FROM pay PIVOT (MAX(pay) FOR team IN ('a', 'c' AS c) DEFAULT ON NULL (0))`, 50, 0],
  ['* FROM pay PIVOT (MIN(pay) FOR team IN (ANY ORDER BY team DESC))', 10, 30],
  ["* FROM pay PIVOT (MIN(pay) FOR team IN (SELECT team FROM staff WHERE team = 'b'))", 10],
  ['COUNT(*), SUM(n) FROM staff UNPIVOT (n FOR what IN (boss, pay))', 6, 102],
  [
    "what, n FROM staff s UNPIVOT INCLUDE NULLS (n FOR what IN (boss AS chief, pay)) u WHERE u.id = 1 AND what <> 'PAY'",
    'CHIEF',
    null,
  ],

  [list('other', 'SELECT a.id, b.id other FROM staff a ASOF JOIN staff b MATCH_CONDITION (a.id > b.id)'), '1 2 3'],
  [
    list(
      'other',
      'SELECT a.id, NVL(b.id, 0) other FROM staff a ASOF JOIN staff b MATCH_CONDITION (a.id < b.id) USING (team)',
    ),
    '2 0 4 0',
  ],
  ['COUNT(b.id) FROM staff a ASOF JOIN staff b MATCH_CONDITION (a.id >= b.boss) ON a.team = b.team', 4],

  [
    list(
      'LEVEL || path || root',
      `SELECT id, LEVEL, SYS_CONNECT_BY_PATH(team, '/') path, CONNECT_BY_ROOT id root FROM staff START WITH boss IS NULL CONNECT BY boss = PRIOR id`,
    ),
    '1/a1 2/a/a1 3/a/a/b1',
  ],

  [
    `MAX(day) FROM (SELECT DATEADD(day, ROW_NUMBER() OVER (ORDER BY SEQ4()) - 1, '2026-04-01'::DATE) day ${SPINE})`,
    '2026-04-04',
  ],
  [`SUM(SEQ8()), MAX(SEQ1(1)), MAX(SEQ2()) ${SPINE}`, 6, 3, 3],
  [`DATEADD(day, SEQ4(), '2026-04-01'::DATE) day ${SPINE} WHERE day > '2026-04-03'`, '2026-04-04'],
  [`MAX(n) FROM (SELECT ROW_NUMBER() OVER (ORDER BY NULL) n ${SPINE})`, 4],

  [list('n', 'SELECT id, CONDITIONAL_CHANGE_EVENT(team) OVER (ORDER BY id) n FROM staff'), '0 0 1 1'],
  [
    list(
      'n',
      'SELECT id, CONDITIONAL_TRUE_EVENT(id - LAG(id) OVER (ORDER BY id) > 1) OVER (ORDER BY id) n FROM staff WHERE id <> 2',
    ),
    '0 1 1',
  ],

  ['COUNT(*) FROM (SELECT 1 FROM staff GROUP BY team, ROLLUP (id))', 6],
  ['COUNT(*) FROM (SELECT 1 FROM staff GROUP BY CUBE ((id, boss), team))', 11],
  ['SUM(g) FROM (SELECT GROUPING_ID(team, id) g FROM staff GROUP BY GROUPING SETS (team, ROLLUP (id), ()))', 16],
  ['COUNT(*) FROM (staff a JOIN staff b USING (id)) SAMPLE (3 ROWS)', 3],
  ['COUNT(s.id) FROM staff SAMPLE SYSTEM (100) SEED (1) s', 4],
  ['COUNT(*) FROM (SELECT * FROM staff) TABLESAMPLE (0)', 0],
  ["* ILIKE '%a_' FROM staff ORDER BY ALL DESC LIMIT 1", 'b', null],
  ["DATE '2026-01-31' + INTERVAL '1' MONTH, DATE_PART(year FROM DATE '2026-01-31')", '2026-02-28', 2026],
]);

results(db, [
  [`${instant('10:00 +0000')} MINUS ${instant('11:00 +0100')}`, []],
  [`${instant('10:00 +0000')} INTERSECT ${instant('11:00 +0100')}`, [['2026-01-01T10:00:00.000+00:00']]],
  ['SELECT COUNT(*) FROM (SELECT [1::FLOAT] UNION SELECT [1] UNION ALL SELECT NULL UNION SELECT NULL)', [[2]]],
  ["SELECT column1 COLLATE 'en-ci' FROM VALUES ('a'), ('b'), (NULL) EXCEPT SELECT 'A' EXCEPT SELECT NULL", [['b']]],
  [
    `WITH RECURSIVE chain (id, path) AS (
       SELECT id, team FROM staff WHERE boss IS NULL
       UNION ALL SELECT s.id, path || '/' || team FROM staff s JOIN chain ON s.boss = chain.id)
     SELECT path FROM chain ORDER BY id`,
    [['a'], ['a/a'], ['a/a/b']],
  ],
  [
    "WITH days AS (SELECT DATE '2026-01-01' d, 1 n, NULL previous UNION ALL SELECT d + 1, n + 1, d FROM days WHERE n < 365) SELECT MAX(d), MAX(previous) FROM days",
    [['2026-12-31', '2026-12-30']],
  ],
  ['WITH staff AS (SELECT id FROM staff UNION ALL SELECT 9) SELECT COUNT(*) FROM staff', [[5]]],
  ['WITH v (n) AS (VALUES (1), (2)) SELECT SUM(n) FROM v', [[3]]],
  ['WITH t AS (SELECT * FROM pay) SELECT * FROM t PIVOT (SUM(pay) FOR team IN (ANY))', [[80, 10]]],
  [
    'SELECT 1 a, 2 b UNION ALL BY NAME SELECT 3 c, 4 a ORDER BY a',
    [
      [1, 2, null],
      [4, null, 3],
    ],
  ],
]);

test('a dynamic PIVOT follows the data', () => {
  const names = () =>
    db.execute('SELECT * FROM kinds PIVOT (SUM(n) total FOR kind IN (ANY))').columns.map(({ name }) => name);
  db.execute("CREATE TABLE kinds AS SELECT 1 n, 'x' kind");
  expect(names()).toEqual(["'x_TOTAL'"]);
  db.execute("INSERT INTO kinds VALUES (2, 'y')");
  expect(names()).toEqual(["'x_TOTAL'", "'y_TOTAL'"]);
});

errors(db, [
  ['SELECT * FROM pay SAMPLE SYSTEM (50) SEED (7)', 'takes no SEED'],
  ['SELECT * FROM (SELECT 1 FROM staff, pay) SAMPLE BLOCK (50)', 'sample of a join'],
  ['SELECT * FROM staff SAMPLE (1.5 ROWS)', 'Invalid sample size'],
  [`${ASOF} (b.id <= a.id)`, 'left table first'],
  [`${ASOF} (a.team >= b.team)`, 'times or numbers'],
  [`${ASOF} (a.id >= b.id) ON a.team = b.team AND b.pay > 1`, 'only equalities'],
  [`${ASOF} (a.id >= b.id) ON a.team = b.team OR a.pay = b.pay`, 'only equalities'],
  ['SELECT 1 FROM staff a ASOF JOIN LATERAL (SELECT a.id n) b MATCH_CONDITION (a.id >= b.n)', 'lateral join'],
  [recursive('SELECT DISTINCT n + 1 FROM r WHERE n < 3'), 'cannot hold DISTINCT'],
  [recursive('SELECT MAX(n) + 1 FROM r HAVING MAX(n) < 3'), 'aggregate function'],
  [recursive('SELECT n + RANK() OVER (ORDER BY n) FROM r WHERE n < 3'), 'window function'],
  [recursive('SELECT id FROM staff LEFT JOIN r ON boss = n WHERE n > 0'), 'outer join'],
  ['SELECT * FROM pay PIVOT (SUM(pay) FOR team IN (SELECT team, id FROM staff))', 'one column'],
  ['SELECT * FROM pay PIVOT (SUM(pay) FOR team IN (SELECT team FROM staff ORDER BY 1))', 'needs DISTINCT'],
  ['SELECT * FROM (SELECT id, pay / 2 half FROM staff) UNPIVOT (n FOR what IN (id, half))', 'not NUMBER(38,0)'],
  ['SELECT * FROM staff UNPIVOT (n FOR what IN (id, pay)) u JOIN LATERAL (SELECT u.n m) l', 'result of UNPIVOT'],
  ['SELECT * FROM staff SAMPLE SYSTEM (2 ROWS)', 'fixed size'],
  ['SELECT * FROM staff SAMPLE (2 ROWS) SEED (7)', 'fixed size'],
  ['SELECT * FROM (SELECT * FROM staff) SAMPLE (50) SEED (7)', 'takes no SEED'],
  ['SELECT * FROM staff UNPIVOT (n FOR what IN (team, pay))', 'conflicts with the type'],
  ['SELECT * FROM staff a ASOF JOIN staff b MATCH_CONDITION (a.id = b.id)', 'MATCH_CONDITION clause is invalid'],
  ['WITH r (n) AS (SELECT 1 UNION SELECT n FROM r) SELECT * FROM r', 'UNION ALL'],
]);

// Each is valid in Snowflake, so none may be reported as a syntax error.
refusals(db, [
  ["SELECT * FROM pay PIVOT (MEDIAN(pay) FOR team IN ('a'))", 'MEDIAN in a PIVOT'],
  ['SELECT * FROM (SELECT * FROM pay LIMIT 0) PIVOT (SUM(pay) FOR team IN (ANY))', 'no columns'],
  ['SELECT SYSDATE() - SYSDATE()', 'INTERVAL'],
  ["SELECT '[2026-01-01, 2026-02-01)'::PERIOD(DATE)", 'PERIOD'],
  ['WITH r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT COUNT(*) FROM r', 'may hold a cycle'],
  ['SELECT * FROM staff MATCH_RECOGNIZE (ORDER BY id PATTERN (x) DEFINE x AS TRUE)', 'MATCH_RECOGNIZE'],
  ['SELECT * FROM staff CHANGES (INFORMATION => DEFAULT) AT (OFFSET => -60)', 'CHANGES'],
  ['SELECT * FROM SEMANTIC_VIEW(v METRICS m)', 'SEMANTIC_VIEW'],
  ['SELECT * FROM DIRECTORY(@files)', 'DIRECTORY'],
  ["SELECT $1 FROM '@files/a b.csv'", 'stage'],
  ['SELECT * FROM staff FOR UPDATE', 'FOR UPDATE'],
  ['SELECT * FROM staff a JOIN staff b JOIN staff c ON b.id = c.id ON a.id = b.id', 'nested without parentheses'],
  ['SELECT * FROM staff a, staff b WHERE a.id = b.id(+)', '(+)'],
  ['SELECT 1 IN (** [1, 2])', 'spread'],
  ['SELECT COALESCE(** [1, 2])', 'spread'],
  ['SELECT model!PREDICT(1)', 'methods'],
  ['SELECT * FROM TABLE(model!FORECAST(1))', 'methods'],
  ['SELECT ids.NEXTVAL', 'sequences'],
  ["SELECT 'a' LIKE ANY (SELECT team FROM staff)", 'subquery'],
  ["SELECT CURRENT_DATE + INTERVAL '1-2' YEAR TO MONTH", 'INTERVAL'],
  ['SELECT NTH_VALUE(id, 1) FROM LAST IGNORE NULLS OVER (ORDER BY id) FROM staff', 'FROM LAST'],
  ['SELECT [1]::ARRAY(INT)', 'structured types'],
]);
