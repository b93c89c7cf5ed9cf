import { useSandbox } from '../../support/sandbox.js';
import { answers, errors } from './answers.js';

const db = useSandbox();

const FROM_O = `FROM (SELECT {'f': 1.5::FLOAT, 'n': 1.5, 'd': DATE '2026-01-02', 't': TIME '10:00:00.25', 'b': X'AB',
  'ntz': '2026-01-02 03:04:05.678901'::TIMESTAMP_NTZ, 'ltz': '2026-01-02 03:04:05'::TIMESTAMP_LTZ, 'tz': '2026-01-02 03:04:05 +01:00'::TIMESTAMP_TZ} o)`;

answers(db, [
  [
    `CHECK_JSON(s), TRY_PARSE_JSON(s), PARSE_JSON(s, 'd'), CHECK_JSON('{"a": }') FROM (SELECT '{"a": 1, "a": 2}' s)`,
    'duplicate object attribute "a", pos 12',
    null,
    { a: 2 },
    'misplaced }, pos 7',
  ],
  [`PARSE_JSON(s) FROM (SELECT '[{"a": 1}, {"a": {"a": 2}}]' s)`, [{ a: 1 }, { a: { a: 2 } }]],
  ["IS_NULL_VALUE(ARRAY_MAX([NULL, PARSE_JSON('null')])), ARRAY_MIN([NULL]) IS NULL", true, true],
  ["PARSE_JSON('0')::TIMESTAMP_NTZ, 0::TIMESTAMP_NTZ", '1969-12-31T16:00:00.000', '1970-01-01T00:00:00.000'],
  [
    `TYPEOF(o:f), TYPEOF(o:n), TYPEOF(o:d), TYPEOF(o:t), TYPEOF(o:b), TYPEOF(o:tz) ${FROM_O}`,
    'DOUBLE',
    'DECIMAL',
    'DATE',
    'TIME',
    'BINARY',
    'TIMESTAMP_TZ',
  ],
  [
    `IS_DATE(o:d), IS_DATE_VALUE(o:t), IS_TIME(o:t), IS_BINARY(o:b), IS_VARCHAR(o:d), IS_DECIMAL(o:f) ${FROM_O}`,
    true,
    false,
    true,
    true,
    false,
    false,
  ],
  [`IS_TIMESTAMP_NTZ(o:ntz), IS_TIMESTAMP_LTZ(o:ltz), IS_TIMESTAMP_TZ(o:ltz) ${FROM_O}`, true, true, false],
  [
    `AS_DATE(o:d), AS_DATE(o:ntz), AS_TIME(o:t), AS_BINARY(o:b), AS_DECIMAL(o:n, 3, 1), AS_NUMBER(o:f) ${FROM_O}`,
    '2026-01-02',
    null,
    '10:00:00.25',
    'AB',
    1.5,
    null,
  ],
  [
    `AS_TIMESTAMP_NTZ(o:ntz), AS_TIMESTAMP_LTZ(o:ltz), AS_TIMESTAMP_TZ(o:tz) ${FROM_O}`,
    '2026-01-02T03:04:05.678901',
    '2026-01-02T03:04:05.000-08:00',
    '2026-01-02T03:04:05.000+01:00',
  ],
  [
    `o:f, o:f::VARCHAR, o:f + 1, o:f = o:n, o:f > 1::VARIANT, o:t, o:ntz::VARCHAR, TO_JSON(OBJECT_PICK(o, ['d', 'f'])) ${FROM_O}`,
    1.5,
    '1.5',
    2.5,
    true,
    true,
    '10:00:00',
    '2026-01-02 03:04:05.678',
    '{"d":"2026-01-02","f":1.5}',
  ],
  ['COUNT(DISTINCT v), COUNT(*) FROM (SELECT 2::FLOAT::VARIANT v UNION ALL SELECT 2::VARIANT) GROUP BY v', 1, 2],
  ['ARRAY_CONTAINS(2::FLOAT::VARIANT, [2]), [2::FLOAT] = [2], ARRAY_SORT([10::FLOAT, 9, 11])', true, true, [9, 10, 11]],
  ["'NaN'::FLOAT::VARIANT, ['-inf'::FLOAT], 'inf'::FLOAT::VARIANT::FLOAT", 'NaN', ['-Infinity'], Infinity],
  [
    "[NULL][0] IS NULL, PARSE_JSON('[null]')[0] IS NULL, TO_JSON([1, NULL]), [1, NULL]",
    true,
    false,
    '[1,undefined]',
    [1, null],
  ],
  ["GET_IGNORE_CASE({'Ab': 1}, 'aB'), GET_IGNORE_CASE({'Ab': 1, 'ab': 2}, 'Ab'), PARSE_JSON('1', 's')", 1, 1, 1],
]);

// A constant is read when the statement is translated, and a column when it runs.
answers(
  db,
  [
    ['[1, FALSE,]', '[1,false,undefined]', 'ARRAY'],
    ['[,undefined]', '[undefined,undefined]', 'ARRAY'],
    [`{b: 'it"s', "a": Null}`, '{"a":null,"b":"it\\"s"}', 'OBJECT'],
    ['1.25e2', '125', 'DOUBLE'],
    ['-1.50', '-1.5', 'DECIMAL'],
    ['+4930', null, null],
    ['200.0', '200', 'INTEGER'],
    ['-inf', '-Infinity', 'DOUBLE'],
    ['"a, 1e5, ]"', '"a, 1e5, ]"', 'VARCHAR'],
    ['{"a": }', null, null],
    ['[1] 2', null, null],
    ['word', null, null],
  ].flatMap(([text, json, type]): [string, string | null, string | null][] =>
    ['TRY_PARSE_JSON(s)', ...(json === null ? [] : [`PARSE_JSON($$${text}$$)`])].map((call) => [
      `TO_JSON(v), TYPEOF(v) FROM (SELECT ${call} v FROM (SELECT $$${text}$$ s))`,
      json ?? null,
      type ?? null,
    ]),
  ),
);

errors(db, [
  [`SELECT PARSE_JSON('{"a": 1, "b": 2, "a": 3}')`, 'duplicate object attribute "a"'],
  [`SELECT PARSE_JSON(s) FROM (SELECT '[{"o": {"a": "x:y", "a" : 2}}]' s)`, 'duplicate object attribute "a"'],
  ["SELECT PARSE_JSON('{a: 1, a: 2}')", 'Error parsing JSON'],
]);

// Both ids are the same double.
const IDS = `FROM (SELECT PARSE_JSON('9007199254740993') v, 9007199254740992 near, 9007199254740993 same, NULL::INT nothing)`;

answers(db, [
  [`v = near, v = same, v > near, near < v, v BETWEEN 0 AND near ${IDS}`, false, true, true, true, false],
  [`v IN (1, near), v IN (1, same), CASE v WHEN near THEN 1 WHEN same THEN 2 END ${IDS}`, false, true, 2],
  [`v IN (SELECT near ${IDS}), same IN (SELECT v ${IDS}), v > ALL (SELECT near ${IDS}) ${IDS}`, false, true, true],
  [`v = nothing, v NOT IN (near, NULL), v NOT IN (SELECT nothing ${IDS}), v:x = same ${IDS}`, null, null, null, null],
  [`PARSE_JSON('1.5') > n, PARSE_JSON('1e0') = n, PARSE_JSON('"1"') = n FROM (SELECT 1::INT n)`, true, true, true],
  [
    `PARSE_JSON('${'9'.repeat(30)}') = ${'9'.repeat(29)}8, PARSE_JSON('${'9'.repeat(30)}') = ${'9'.repeat(30)}`,
    false,
    true,
  ],
]);
