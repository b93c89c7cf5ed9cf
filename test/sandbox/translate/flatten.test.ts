import { beforeAll } from 'vitest';
import { runScript, useSandbox } from '../../support/sandbox.js';
import { answers, errors, results } from './answers.js';

const db = useSandbox();

beforeAll(() =>
  runScript(
    db,
    `CREATE TABLE docs AS SELECT column1 id, PARSE_JSON(column2) v
     FROM VALUES (1, '{"tags": ["a", "b"], "items": [{"n": [1, 2]}, {"n": [3]}]}'), (2, '{"tags": ["a", "b"]}'), (3, '{"tags": []}')`,
  ),
);

const TAGS = 'FLATTEN(INPUT => d.v:tags)';

answers(db, [
  ['LISTAGG(f.key) FROM docs d, LATERAL FLATTEN(OBJECT_CONSTRUCT(d.*)) f WHERE id = 1', 'IDV'],
  ['LISTAGG(f.value) FROM docs d, LATERAL FLATTEN(d.v:tags) f', 'abab'],
  [`COUNT(*) FROM docs d, LATERAL ${TAGS} f`, 4],
  [`COUNT(*) FROM docs d, TABLE(${TAGS})`, 4],
  [`COUNT(*) FROM docs d CROSS JOIN LATERAL ${TAGS} f WHERE f.value = 'a'`, 2],
  [`COUNT(*) FROM docs d JOIN TABLE(${TAGS}) f`, 4],
  [`COUNT(*) FROM docs d LEFT JOIN LATERAL ${TAGS} f`, 4],
  ["COUNT(*) FROM docs d LEFT JOIN LATERAL SPLIT_TO_TABLE(d.v:tags[0], ',')", 2],
  ['COUNT(*) FROM docs d LEFT JOIN TABLE(FLATTEN([1, 2])) f ON f.value = d.id', 3],
  ["LISTAGG(path, ' ') FROM TABLE(FLATTEN({'a': 1, 'b.c': 2}))", "a ['b.c']"],
  [`COUNT(*) FROM docs d, LATERAL ${TAGS} f JOIN docs e ON e.id = f.index`, 2],
  [`COUNT(*) FROM docs e JOIN (docs d, LATERAL ${TAGS} f) ON e.id = d.id`, 4],
  [`COUNT(*) FROM docs d, LATERAL (SELECT value FROM TABLE(${TAGS}) WHERE index > 0)`, 2],
  [`COUNT(*) FROM docs WHERE id IN (SELECT d.id FROM docs d, LATERAL ${TAGS})`, 2],
  ['COUNT(*) FROM LATERAL FLATTEN(INPUT => (SELECT ARRAY_AGG(id) FROM docs))', 3],
  [`COUNT(DISTINCT f.seq) FROM docs d, LATERAL ${TAGS} f`, 2],
  [`COUNT(DISTINCT seq), COUNT(DISTINCT id) FROM (SELECT * FROM docs d, LATERAL ${TAGS} f)`, 2, 2],
  ['SUM(n.value), COUNT(DISTINCT n.seq) FROM docs, LATERAL FLATTEN(v:items) i, LATERAL FLATTEN(i.value:n) n', 6, 2],
  ["LISTAGG(index) WITHIN GROUP (ORDER BY index) FROM TABLE(FLATTEN(PARSE_JSON('[1, , null, 4]')))", '023'],
  ["COUNT(*), MAX(value) FROM TABLE(STRTOK_SPLIT_TO_TABLE('a.b@@c', '.@'))", 3, 'c'],
  ['COUNT(*) FROM TABLE(FLATTEN([], RECURSIVE => TRUE, OUTER => TRUE))', 1],

  [
    'FILTER([1, NULL, 3], x -> x IS NOT NULL), FILTER([1, 2], x INT -> x > 1), FILTER(NULL, x -> TRUE)',
    [1, 3],
    [2],
    null,
  ],
  ["FILTER([1, PARSE_JSON('null')], x -> x IS NULL), FILTER(1::VARIANT, x -> TRUE)", [], null],
  [
    'TRANSFORM([1, NULL], x -> x * 2), TRANSFORM([1.5], x NUMBER(3, 1) -> x + 1), TRANSFORM([], x -> x)',
    [2, null],
    [2.5],
    [],
  ],
  ['TRANSFORM([[1]], a -> TRANSFORM(a, x -> x + (SELECT MAX(id) FROM docs)))', [[4]]],
  ['TRANSFORM(v:items, v -> FILTER(v:n, n -> n > id)) FROM docs WHERE id = 1', [[2], [3]]],
  ["TRANSFORM(ARRAY_AGG(id) WITHIN GROUP (ORDER BY id), x -> x || '!') FROM docs", ['1!', '2!', '3!']],
  ["ARRAY_SIZE(FILTER(v:tags, t -> t = 'a')) n, COUNT(*) FROM docs GROUP BY n HAVING n = 1", 1, 2],
  [
    'REDUCE([1, 2.5], 0, (a, x) -> a + x), REDUCE([], 7, (a, x) -> a + x), REDUCE([1], NULL, (a, x) -> x)',
    3.5,
    7,
    null,
  ],
  ["REDUCE(['a', 'b'], '', (a, x) -> x || a), REDUCE([1, 2], [], (a, x) -> ARRAY_PREPEND(a, x))", 'ba', [2, 1]],
  [
    'REDUCE([1, NULL], 0, (a INT, x INT) -> a + x), REDUCE(NULL, 0, (a, x) -> a), REDUCE([9, 9], 9, (a, x) -> a * x::INT)',
    null,
    null,
    729,
  ],
]);

results(db, [
  [
    `SELECT key, path, index, value, this FROM TABLE(FLATTEN({'a': [7], 'b': {'c': 1}}, RECURSIVE => TRUE)) ORDER BY path`,
    [
      ['a', 'a', null, [7], { a: [7], b: { c: 1 } }],
      [null, 'a[0]', 0, 7, [7]],
      ['b', 'b', null, { c: 1 }, { a: [7], b: { c: 1 } }],
      ['c', 'b.c', null, 1, { c: 1 }],
    ],
  ],
  [
    "SELECT f.path FROM docs, LATERAL FLATTEN(v, RECURSIVE => TRUE, MODE => 'OBJECT') f WHERE id = 1 ORDER BY 1",
    [['items'], ['tags']],
  ],
  [
    `SELECT f.value, GROUPING(f.value), COUNT(*) FROM docs d, LATERAL ${TAGS} f GROUP BY ROLLUP (f.value) ORDER BY 1`,
    [
      ['a', 0, 2],
      ['b', 0, 2],
      [null, 1, 4],
    ],
  ],
  ['SELECT *, COUNT(*) FROM (SELECT v:tags FROM docs WHERE id < 3) GROUP BY ALL', [[['a', 'b'], 2]]],
]);

errors(db, [
  [`SELECT 1 FROM docs d LEFT JOIN LATERAL ${TAGS} f ON TRUE`, 'lateral table function called with'],
  [`SELECT 1 FROM docs d JOIN TABLE(${TAGS}) f ON f.value = 'a'`, 'lateral table function called with'],
  ["SELECT * FROM TABLE(SPLIT_TO_TABLE('a b'))", 'missing argument DELIMITER'],
  ['SELECT 1 FROM docs d, LATERAL (SELECT RANK() OVER (ORDER BY d.id))', 'contains a correlation'],
  ['SELECT TRANSFORM([1], x -> x + SUM(id)) FROM docs', 'A lambda cannot call'],
  ['SELECT TRANSFORM([1], x -> (SELECT MAX(id) FROM docs WHERE id > x))', 'Unsupported subquery'],
  ['SELECT TRANSFORM([1], x -> (SELECT MAX(id) FROM docs WHERE id > d.id)) FROM docs d', 'Unsupported subquery'],
  [`SELECT id FROM docs d WHERE EXISTS (SELECT 1 FROM TABLE(${TAGS}) WHERE value = 'a')`, 'Unsupported subquery'],
  [`SELECT id FROM docs d WHERE 'a' IN (SELECT value::VARCHAR FROM TABLE(${TAGS}))`, 'Unsupported subquery'],
  [`SELECT (SELECT COUNT(*) FROM docs e, LATERAL ${TAGS}) FROM docs d`, 'Unsupported subquery'],
  ['SELECT FILTER([1], (a, b) -> TRUE)', 'must be a lambda'],
  ["SELECT TRANSFORM('x', a -> a)", "Invalid argument types for function 'TRANSFORM'"],
]);
