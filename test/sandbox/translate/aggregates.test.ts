import { useSandbox } from '../../support/sandbox.js';
import { answers, errors, results } from './answers.js';

const db = useSandbox();

const FROM_T = "FROM (VALUES (1, 'a', 10), (2, 'a', 30), (3, 'b', 20), (4, 'b', NULL), (5, NULL, 20)) t(id, g, n)";

answers(db, [
  ["SUM(column1) > 0, AVG(column1) > 0, STDDEV(column1) > 0 FROM VALUES ('0.000001'), ('0.000002')", true, true, true],
  [
    'AVG(column1) OVER (), AVG(column1) OVER (ORDER BY column1 ROWS 2 PRECEDING), AVG(column1) OVER (ORDER BY column1) FROM VALUES (0), (1), (4) ORDER BY column1 DESC LIMIT 1',
    1.666,
    1.666,
    1.666667,
  ],
  ["OBJECTAGG(DISTINCT column1, column2) FROM VALUES ('a', 1), ('a', 1), ('b', NULL)", { a: 1 }],
  [
    `COUNT(*), COUNT(n), COUNT(DISTINCT n), COUNT(g, n), COUNT(DISTINCT g, n), COUNT(t.*), COUNT_IF(n > 99), APPROX_COUNT_DISTINCT(g) ${FROM_T}`,
    5,
    4,
    3,
    3,
    3,
    3,
    0,
    2,
  ],
  [
    `COUNT(*), COUNT_IF(n > 0), SUM(n), AVG(n), MAX(g), MEDIAN(n), LISTAGG(g), ARRAY_AGG(n), OBJECT_AGG(g, n) ${FROM_T} WHERE FALSE`,
    0,
    null,
    null,
    null,
    null,
    null,
    '',
    [],
    {},
  ],
  [
    `SUM(n), SUM(DISTINCT n), AVG(n), AVG(id) FILTERED, AVG(n::FLOAT), MIN(g), MAX(n), MODE(n) ${FROM_T}`,
    80,
    60,
    20,
    3,
    20,
    'a',
    30,
    20,
  ],
  ['AVG(column1), AVG(column2) FROM VALUES (1, 0.01), (1, 0.01), (0, 0.02)', 0.666667, 0.01333333],
  [
    `MAX_BY(id, n), MIN_BY(g, n), MAX_BY(g, id), MAX_BY(id, id, 2), ANY_VALUE(1), BOOLAND_AGG(n > 10), BOOLOR_AGG(n > 10) ${FROM_T}`,
    2,
    'a',
    null,
    [5, 4],
    1,
    false,
    true,
  ],
  ['MEDIAN(column1), MEDIAN(column2), MEDIAN(column1::FLOAT) FROM VALUES (1, 1.01), (2, 1.02)', 1.5, 1.015, 1.5],
  [
    `PERCENTILE_CONT(0.1) WITHIN GROUP (ORDER BY n), PERCENTILE_CONT(0.1) WITHIN GROUP (ORDER BY n DESC), PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY n), PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY n DESC) ${FROM_T}`,
    13,
    27,
    10,
    30,
  ],
  [
    'STDDEV(column1), VARIANCE(column1), SKEW(column1), CORR(column1, -column1), COVAR_SAMP(column1, column1), REGR_SLOPE(2 * column1, column1) FROM VALUES (1), (3), (5)',
    2,
    4,
    0,
    -1,
    4,
    2,
  ],
  ['STDDEV_POP(column1), VAR_POP(column1) FROM VALUES (1), (5)', 2, 4],
  ["STDDEV(1), STDDEV('nan'::FLOAT)", null, NaN],
  [
    `LISTAGG(g, ', ') WITHIN GROUP (ORDER BY id DESC), LISTAGG(DISTINCT n, '|') WITHIN GROUP (ORDER BY n DESC) ${FROM_T}`,
    'b, b, a, a',
    '30|20|10',
  ],
  [
    `ARRAY_AGG(n) WITHIN GROUP (ORDER BY id), ARRAY_AGG(DISTINCT g) WITHIN GROUP (ORDER BY g), ARRAY_SIZE(ARRAY_UNIQUE_AGG(n)), OBJECT_AGG(id, n) ${FROM_T}`,
    [10, 30, 20, 20],
    ['a', 'b'],
    3,
    { 1: 10, 2: 30, 3: 20, 5: 20 },
  ],
  [`HASH_AGG(id) = HASH_AGG(6 - id), HASH_AGG(id) = HASH_AGG(n) ${FROM_T}`, true, false],
  ["COUNT(value), MAX(value) FROM TABLE(FLATTEN(PARSE_JSON('[9, 10]')))", 2, 10],
  ["COUNT(value) FROM TABLE(FLATTEN(PARSE_JSON('[null, 1]')))", 1],
]);

results(db, [
  [
    `SELECT g, SUM(n) total ${FROM_T} GROUP BY g HAVING total > 20 OR g IS NULL ORDER BY total`,
    [
      [null, 20],
      ['a', 40],
    ],
  ],
  [
    `SELECT UPPER(g) u, 1 one, COUNT(*) c, c + 1 ${FROM_T} GROUP BY ALL ORDER BY u`,
    [
      ['A', 1, 2, 3],
      ['B', 1, 2, 3],
      [null, 1, 1, 2],
    ],
  ],
  [
    `SELECT n / 10 tens, COUNT(*) ${FROM_T} WHERE tens > 1 GROUP BY 1 ORDER BY COUNT(*) DESC`,
    [
      [2, 2],
      [3, 1],
    ],
  ],
  [`SELECT TRY_TO_DATE(g || '')::VARCHAR || 'x' ${FROM_T} GROUP BY TRY_TO_DATE(g || '')`, [[null]]],
  [
    `SELECT g, GROUPING(g), COUNT(*) ${FROM_T} WHERE id < 4 GROUP BY ROLLUP (g) ORDER BY 2, 1`,
    [
      ['a', 0, 2],
      ['b', 0, 1],
      [null, 1, 3],
    ],
  ],
  [`SELECT COUNT(*) ${FROM_T} WHERE id < 3 GROUP BY GROUPING SETS ((g, id), ()) ORDER BY 1`, [[1], [1], [2]]],
  [
    `SELECT RANK() OVER (ORDER BY n), DENSE_RANK() OVER (ORDER BY n DESC), NTILE(2) OVER (ORDER BY id) ${FROM_T} ORDER BY id`,
    [
      [1, 4, 1],
      [4, 2, 1],
      [2, 3, 1],
      [5, 1, 2],
      [2, 3, 2],
    ],
  ],
  [
    `SELECT LAG(n) OVER (ORDER BY id), LAG(n) IGNORE NULLS OVER (ORDER BY id), LEAD(n, 1, 0.5) OVER (ORDER BY id) ${FROM_T} QUALIFY id = MAX(id) OVER ()`,
    [[null, 20, 0.5]],
  ],
  [
    `SELECT LAST_VALUE(id) OVER (PARTITION BY g ORDER BY id), NTH_VALUE(n, 2) OVER (ORDER BY id), FIRST_VALUE(n) OVER (ORDER BY id DESC) ${FROM_T} ORDER BY id LIMIT 1`,
    [[2, 30, 20]],
  ],
  [
    `SELECT SUM(n) OVER (ORDER BY id), AVG(n) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), RATIO_TO_REPORT(n) OVER () ${FROM_T} WHERE id < 3 ORDER BY id`,
    [
      [10, 10, 0.25],
      [40, 20, 0.75],
    ],
  ],
  [
    `SELECT id, ROW_NUMBER() OVER (PARTITION BY g ORDER BY n DESC NULLS LAST) r ${FROM_T} QUALIFY r = 1 ORDER BY id`,
    [
      [2, 1],
      [3, 1],
      [5, 1],
    ],
  ],
  [
    `SELECT DISTINCT LISTAGG(id, '+') WITHIN GROUP (ORDER BY id) OVER (PARTITION BY g) l ${FROM_T} ORDER BY l`,
    [['1+2'], ['3+4'], ['5']],
  ],
]);

errors(db, [
  [`SELECT MEDIAN(n) OVER (ORDER BY id ROWS 2 PRECEDING) ${FROM_T}`, 'takes no ORDER BY'],
  [`SELECT LISTAGG(g) OVER (ORDER BY id) ${FROM_T}`, 'takes no ORDER BY'],
  [`SELECT SUM(DISTINCT n) OVER (ORDER BY id) ${FROM_T}`, 'DISTINCT cannot be used'],
  [`SELECT MODE(DISTINCT n) ${FROM_T}`, "invalid use of 'distinct'"],
  [`SELECT COUNT(DISTINCT n) OVER (ORDER BY id RANGE 1 PRECEDING) ${FROM_T}`, 'takes no RANGE frame'],
  [`SELECT SUM(n) OVER (ORDER BY id, n RANGE 1 PRECEDING) ${FROM_T}`, 'needs one key'],
  [`SELECT SUM(n) OVER (ORDER BY id::TIMESTAMP RANGE 1 PRECEDING) ${FROM_T}`, 'needs one key'],
  [`SELECT SUM(n) OVER (ORDER BY id RANGE BETWEEN 1 PRECEDING AND 2 PRECEDING) ${FROM_T}`, 'ends before it starts'],
  [`SELECT g, n ${FROM_T} GROUP BY g`, 'is not a valid group by expression'],
  [`SELECT g ${FROM_T} WHERE COUNT(*) > 1`, 'Invalid aggregate function in where clause'],
  [`SELECT SUM(MAX(n)) ${FROM_T}`, 'cannot be nested'],
  [`SELECT g ${FROM_T} WHERE RANK() OVER (ORDER BY n) = 1`, 'Window function appears outside'],
  [`SELECT g ${FROM_T} QUALIFY n = 1`, 'no window function'],
  [`SELECT ROW_NUMBER() OVER () ${FROM_T}`, 'requires ORDER BY'],
  [`SELECT RANK() ${FROM_T}`, 'Missing window specification'],
  [`SELECT LISTAGG(DISTINCT g) WITHIN GROUP (ORDER BY id) ${FROM_T}`, 'not a valid order by expression'],
  [`SELECT OBJECT_AGG(g, id) ${FROM_T} WHERE g = 'a'`, "Duplicate field key 'a'"],
  [`SELECT SUM(n > 1) ${FROM_T}`, "Invalid argument types for function 'SUM'"],
]);
