import { expect, test } from 'vitest';
import { failure, rows, scalar, useSandbox } from '../../support/sandbox.js';

const db = useSandbox();
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const nest = (depth: number, open: string, core: string, close: string) =>
  open.repeat(depth) + core + close.repeat(depth);

test('a SELECT of 2,000 columns', () => {
  const counts = upTo(2000).map((limit) => `COUNT(CASE WHEN column1 > ${limit} THEN 1 END)`);
  expect(rows(db, `SELECT ${counts.join(', ')} FROM VALUES (1000)`)).toEqual([
    upTo(2000).map((limit) => Number(limit < 1000)),
  ]);
});

test('an IN list of 16,000 items', () => {
  const items = upTo(16_000).map((item) => `'code ${item}'`);
  expect(
    scalar(db, `SELECT COUNT_IF(column1 IN (${items.join(', ')})) FROM VALUES ('code 15999'), ('code 16000')`),
  ).toBe(1);
});

test('a UNION ALL of 1,000 branches', () => {
  const branches = upTo(1000).map((branch) => `SELECT ${branch} n`);
  expect(scalar(db, `SELECT SUM(n) FROM (${branches.join(' UNION ALL ')})`)).toBe(499_500);
});

test('long chains of OR and ||', () => {
  const tests = upTo(2000).map((item) => `column1 = ${item}`);
  expect(
    rows(
      db,
      `SELECT ${tests.join(' OR ')}, LENGTH(${upTo(2000)
        .map(() => "'a'")
        .join(' || ')}) FROM VALUES (1999)`,
    ),
  ).toEqual([[true, 2000]]);
});

test('a sum of 300 terms', () => {
  expect(
    scalar(
      db,
      `SELECT ${upTo(300)
        .map(() => 'column1')
        .join(' + ')} FROM VALUES (0.5)`,
    ),
  ).toBe(150);
});

test('calls that mention an argument several times can be nested deeply', () => {
  expect(scalar(db, `SELECT ${nest(30, 'GREATEST(NULLIF(', 'column1', ', 0), 1)')} FROM VALUES (7)`)).toBe(7);
});

test.each([
  ['parentheses', `SELECT ${nest(100_000, '(', '1', ')')}`],
  ['subqueries', nest(10_000, 'SELECT * FROM (', 'SELECT 1', ')')],
  ['joins in parentheses', `SELECT 1 FROM ${nest(10_000, '(', 'DUAL', ')')}`],
  ['negations', `SELECT ${'NOT '.repeat(100_000)}TRUE`],
  ['sums', `SELECT 1${' + 1'.repeat(100_000)}`],
  ['sums within sums', `SELECT ${nest(150, '(', '1', `${' + 1'.repeat(300)})`)}`],
  [
    'aliases that double',
    `SELECT 'ab' a0, ${upTo(60)
      .map((n) => `a${n} || a${n} a${n + 1}`)
      .join(', ')}`,
  ],
])('runaway %s are refused', (_, sql) => {
  expect(failure(db, sql).unsupported).toBe(true);
});
