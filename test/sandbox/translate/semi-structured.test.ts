import { useSandbox } from '../../support/sandbox.js';
import { answers, errors, results } from './answers.js';

const db = useSandbox();

const FROM_V = `FROM (SELECT PARSE_JSON('{"a": {"B": [10, "x", null]}, "n": null, "t": true, "k.*": 1.5}') v)`;

answers(db, [
  [`ARRAY_DISTINCT([1, 1::FLOAT]), GET_PATH({'a b': [7]}, '["a b"][0]')`, [1], 7],
  [
    `v:a.B[0], v:a.b, v['a']['B'][1]::VARCHAR, v:"k.*"::FLOAT, GET_PATH(v, 'a.B[1]'), GET(v, 't'), v[0], v:a.B['0'] ${FROM_V}`,
    10,
    null,
    'x',
    1.5,
    'x',
    true,
    null,
    null,
  ],
  [
    `v:n IS NULL, v:n::VARCHAR IS NULL, v:n::INT, v:zz IS NULL, IS_NULL_VALUE(v:n), IS_NULL_VALUE(v:zz), STRIP_NULL_VALUE(v:n) IS NULL ${FROM_V}`,
    false,
    true,
    null,
    true,
    true,
    null,
    true,
  ],
  [
    `v:a.B[0] + 1, v:a.B[0] > 9, v:a.B[1] = 'x', v:t::INT, IFF(v:t, 1, 0), v:a::VARCHAR, UPPER(v:a.B[1]) ${FROM_V}`,
    11,
    true,
    true,
    1,
    1,
    '{"B":[10,"x",null]}',
    'X',
  ],
  [`TYPEOF(TO_VARIANT(CURRENT_TIMESTAMP())), TYPEOF(TO_VARIANT(CURRENT_DATE()))`, 'TIMESTAMP_LTZ', 'DATE'],
  [
    `TYPEOF(v), TYPEOF(v:a.B), TYPEOF(v:a.B[0]), TYPEOF(v:"k.*"), TYPEOF(v:n), TYPEOF(v:t), TYPEOF(v:a.B[1]) ${FROM_V}`,
    'OBJECT',
    'ARRAY',
    'INTEGER',
    'DECIMAL',
    'NULL_VALUE',
    'BOOLEAN',
    'VARCHAR',
  ],
  [
    `IS_OBJECT(v), IS_ARRAY(v), IS_INTEGER(v:"k.*"), IS_DOUBLE(v:a.B[0]), AS_VARCHAR(v:t), AS_INTEGER(v:a.B[0]), AS_ARRAY(v), ARRAY_SIZE(v) ${FROM_V}`,
    true,
    false,
    false,
    true,
    null,
    10,
    null,
    null,
  ],
  [
    `TO_JSON(PARSE_JSON('{"b": 1, "a": [1, 2]}')), PARSE_JSON('{a: ''b''}'), PARSE_JSON(''), TRY_PARSE_JSON('{"a"'), CHECK_JSON('[1]'), CHECK_JSON('nope') IS NULL`,
    '{"a":[1,2],"b":1}',
    { a: 'b' },
    null,
    null,
    null,
    false,
  ],
  [
    `PARSE_JSON('{"a":1,"b":2}') = PARSE_JSON('{"b": 2, "a": 1}'), PARSE_JSON('10') > PARSE_JSON('9'), JSON_EXTRACT_PATH_TEXT('{"a":{"b":"c"}}', 'a.b')`,
    true,
    true,
    'c',
  ],
  [
    "TO_JSON([1.50::NUMBER(5, 2), 0.5, 2::FLOAT, 'a\"', TRUE, DATE '2025-01-02']), '1'::VARIANT, 'a'::ARRAY, '2025-01-02'::VARIANT::DATE",
    '[1.5,0.5,2,"a\\"",true,"2025-01-02"]',
    '1',
    ['a'],
    '2025-01-02',
  ],
  [
    "OBJECT_CONSTRUCT('b', 1, 'a', NULL, 'c', PARSE_JSON('null'), NULL, 2), OBJECT_CONSTRUCT_KEEP_NULL('a', NULL), {'k': [1]}, OBJECT_CONSTRUCT()",
    { b: 1, c: null },
    { a: null },
    { k: [1] },
    {},
  ],
  ['OBJECT_CONSTRUCT(*) FROM (SELECT 1 a, \'x\' "b")', { A: 1, b: 'x' }],
  [
    "OBJECT_KEYS(o), OBJECT_INSERT(o, 'c', 'x'), OBJECT_INSERT(o, 'a', 9, TRUE), OBJECT_DELETE(o, 'a'), OBJECT_PICK(o, 'a', 'z') FROM (SELECT {'b': 2, 'a': 1} o)",
    ['a', 'b'],
    { a: 1, b: 2, c: 'x' },
    { a: 9, b: 2 },
    { b: 2 },
    { a: 1 },
  ],
  [
    "ARRAY_CONTAINS('a'::VARIANT, ['a']), ARRAY_CONTAINS(2, [1]), ARRAY_CONTAINS(NULL, [1]), ARRAY_POSITION(2, [1, 2]), ARRAY_POSITION(3, [1]), ARRAYS_OVERLAP([1, 2], [2])",
    true,
    false,
    null,
    1,
    null,
    true,
  ],
  [
    "ARRAY_TO_STRING(['a', 1, NULL], '-'), ARRAY_TO_STRING([], ','), ARRAY_CONSTRUCT_COMPACT(NULL, 'a'), ARRAY_CONSTRUCT_COMPACT(), ARRAY_COMPACT([1, NULL])",
    'a-1-',
    '',
    ['a'],
    [],
    [1],
  ],
  [
    "ARRAY_APPEND([1], 'a'), ARRAY_PREPEND([1], 0), ARRAY_CAT([1], [2]), ARRAY_CAT([1], NULL), ARRAY_DISTINCT([1, 2, 1]), ARRAY_SLICE([0, 1, 2, 3], 1, -1)",
    [1, 'a'],
    [0, 1],
    [1, 2],
    null,
    [1, 2],
    [1, 2],
  ],
  [
    'ARRAY_SORT([10, NULL, 9]), ARRAY_MIN([10, 9]), ARRAY_MAX([10, 9]), ARRAY_MAX([]), ARRAY_GENERATE_RANGE(1, 6, 2)',
    [9, 10, null],
    9,
    10,
    null,
    [1, 3, 5],
  ],
  ["ARRAY_DISTINCT((SELECT [1, 1])), ARRAY_SIZE(SPLIT((SELECT 'a,b'), ',')), INITCAP((SELECT 'a b'))", [1], 2, 'A B'],
]);

results(db, [
  [
    "SELECT * FROM TABLE(FLATTEN([5, 'a'])) ORDER BY index",
    [
      [1, null, '[0]', 0, 5, [5, 'a']],
      [1, null, '[1]', 1, 'a', [5, 'a']],
    ],
  ],
  [
    "SELECT key, path, index, value FROM TABLE(FLATTEN(INPUT => {'o': {'k': 1}}, PATH => 'o'))",
    [['k', 'o.k', null, 1]],
  ],
  ["SELECT value FROM TABLE(FLATTEN(INPUT => {'k': 1}, MODE => 'ARRAY'))", []],
  ['SELECT value IS NULL, value::INT FROM TABLE(FLATTEN(PARSE_JSON($$[null]$$)))', [[false, null]]],
  [
    "SELECT id, f.value::VARCHAR FROM (VALUES (1, 'a,b'), (2, NULL)) t(id, s), LATERAL FLATTEN(INPUT => SPLIT(s, ','), OUTER => TRUE) f ORDER BY 1, f.index",
    [
      [1, 'a'],
      [1, 'b'],
      [2, null],
    ],
  ],
  ['SELECT b.value FROM TABLE(FLATTEN([[1, 2], [3]])) a, LATERAL FLATTEN(a.value) b ORDER BY 1', [[1], [2], [3]]],
  [
    "SELECT index, value FROM (SELECT 'x;y' s), LATERAL SPLIT_TO_TABLE(s, ';') ORDER BY 1",
    [
      [1, 'x'],
      [2, 'y'],
    ],
  ],
]);

errors(db, [
  ["SELECT PARSE_JSON('{oops')", 'Error parsing JSON'],
  ["SELECT 'abc'::VARIANT::NUMBER", 'Failed to cast variant value "abc" to FIXED'],
  ["SELECT OBJECT_CONSTRUCT('a', 1, 'a', 2)", "Duplicate field key 'a'"],
  ["SELECT OBJECT_INSERT({'a': 1}, 'a', 2)", "Duplicate field key 'a'"],
  ["SELECT ARRAY_CONTAINS('a', ['a'])", "Invalid argument types for function 'ARRAY_CONTAINS'"],
  ["SELECT s:a FROM VALUES ('{}') v(s)", "Invalid argument types for function 'GET'"],
  ["SELECT * FROM TABLE(FLATTEN('[1]'))", "for parameter 'INPUT'"],
]);
