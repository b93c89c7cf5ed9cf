// Tables with a rule of every kind, on rows that make most of them fail.
import { check, column, defineCheck, defineTable, sql } from 'snowsteward';
import { FORMATS } from '../../../src/checks/format.js';
import { quoteText } from '../../../src/sql/literals.js';

const TEXTS = [
  ...['abc', 'ABC', 'abc', 'xabcx', ' abc', 'abc\t', '', '  ', 'two\nlines', "it's \\", 'Zo\u00eb', null],
  ...['a@example.com', '123e4567-e89b-12d3-a456-426614174000', '{"a": 1}', '-1.5e3', '42', '2026-02-28', '2026-02-30'],
  ...['23:59:59', '2026-02-28T10:00:00Z', 'https://example.com/a?b', '192.0.2.1', '+4915112345678'],
];

const rows = TEXTS.map((text, at) => {
  const moment = `2026-0${3 + (at % 3)}-${10 + (at % 19)}`;
  const cells = [
    at % 20,
    at % 3,
    at * 3.25 - 10,
    at / 8,
    ...[moment, `${moment} 08:30:00`, `${moment}T08:30:00+02:00`].map(quoteText),
  ];
  const sparse = cells.map((cell, place) => ((at + place) % 7 === 6 ? 'NULL' : cell));
  return `(${sparse.join(', ')}, ${text === null ? 'NULL' : quoteText(text)})`;
});

const COLUMNS =
  '(ID NUMBER, PART NUMBER, PRICE NUMBER(10, 2), RATIO FLOAT, DUE DATE, SEEN TIMESTAMP_NTZ, SENT TIMESTAMP_TZ, NOTE VARCHAR)';

export const SETUP = [
  `CREATE TABLE ITEMS ${COLUMNS}`,
  `CREATE TABLE COPIES ${COLUMNS}`,
  `INSERT INTO ITEMS VALUES ${rows.join(', ')}`,
  `INSERT INTO COPIES VALUES ${rows.slice(4, 17).join(', ')}`,
];

const columns = {
  ID: column.number(),
  PART: column.number(),
  PRICE: column.number(10, 2),
  RATIO: column.float(),
  DUE: column.date(),
  SEEN: column.timestampNtz({ timeZone: 'Europe/Berlin' }),
  SENT: column.timestampTz(),
  NOTE: column.text(),
};

const isEven = defineCheck({ name: 'isEven', on: ['number'], passes: (value) => sql`MOD(${value}, 2) = 0` });
const bound = { max: 5 };

const copies = defineTable({
  name: 'COPIES',
  steward: 'ops@example.com',
  columns,
  rules: (c) => ({ dmf: check.dmf('SNOWFLAKE.CORE.NULL_COUNT', [c.PART], bound) }),
});

const items = defineTable({
  name: 'ITEMS',
  steward: 'ops@example.com',
  columns,
  rules: (c, table) => ({
    notNull: c.NOTE.notNull(),
    oneOf: c.NOTE.oneOf(['abc', "it's \\", 'Zo\u00eb']),
    'oneOf, any case': c.NOTE.oneOf(['abc'], { ignoreCase: true, nulls: 'fail' }),
    noneOf: c.ID.noneOf([1, 2]),
    between: c.PRICE.between({ min: -0.25, max: 29, tolerate: '5%' }),
    'between dates': c.DUE.between({ min: '2026-03-15', max: '2026-04-20' }),
    greaterThan: c.RATIO.greaterThan(0.5),
    lessThan: c.SEEN.lessThan('2026-04-11 08:30:00', { where: sql`${c.PART} > 0` }),
    notBlank: c.NOTE.notBlank(),
    trimmed: c.NOTE.trimmed(),
    letterCase: c.NOTE.letterCase('lower'),
    lengthBetween: c.NOTE.lengthBetween({ min: 1, max: 3 }),
    matches: c.NOTE.matches('[a-c]+|\\d+'),
    'matches in part': c.NOTE.matches('b', { partial: true, ignoreCase: true }),
    notMatches: c.NOTE.notMatches('abc'),
    ...Object.fromEntries(Object.keys(FORMATS).map((name) => [`format ${name}`, c.NOTE.format(name)])),
    notInFuture: c.SEEN.notInFuture(),
    satisfies: c.ID.satisfies(isEven()),
    everyRow: check.everyRow(sql`${c.PRICE} > ${c.ID}`),
    noRowWhere: check.noRowWhere(sql`${c.PRICE} > ${c.ID}`),
    noRows: check.noRows(sql`SELECT ID FROM ${table} WHERE PART = ${1}`),
    unique: c.ID.unique(),
    'unique pair': check.unique([c.PART, c.DUE], { nulls: 'equal' }),
    references: c.ID.references(copies.columns.ID),
    'references a pair': check.references([c.ID, c.PART], [copies.columns.ID, copies.columns.PART]),
    freshness: check.freshness(c.SEEN, { within: '2 hours' }),
    'freshness of a date': check.freshness(c.DUE, { within: '2 days' }),
    recentRows: check.recentRows(c.SENT, { within: '20 days', min: 1 }),
    'recentRows in local time': check.recentRows(c.SEEN, { within: '20 days', min: 1 }),
    rowCount: check.rowCount(bound),
    'rowCount by group': check.rowCount({ ...bound, groupBy: [c.PART] }),
    ...Object.fromEntries(
      ['min', 'max', 'mean', 'median', 'sum', 'stddev', 'distinctCount'].map((kind) => [
        kind,
        check[kind](c.PRICE, bound),
      ]),
    ),
    quantile: check.quantile(c.RATIO, 0.9, bound),
    metric: check.metric(sql`SUM(${c.PRICE} * ${c.PART})`, bound),
    reconciles: check.reconciles({ metric: check.sum(c.PRICE), with: copies, tolerate: '1%' }),
    reconcilesRows: check.reconcilesRows({ with: copies, key: [c.ID], compare: [c.PRICE, c.NOTE] }),
    changesAtMost: check.changesAtMost(check.rowCount(), '10%'),
    anomaly: check.anomaly(check.mean(c.PRICE)),
    schema: check.schema(),
    hasColumns: check.hasColumns(['ID']),
    columnCount: check.columnCount(bound),
    noSchemaDrift: check.noSchemaDrift(),
  }),
});

export const EVERY_CHECK = [items, copies];
