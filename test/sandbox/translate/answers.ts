import { expect, test } from 'vitest';
import type { Connection, Value } from '../../../src/sandbox/index.js';
import { failure, rows } from '../../support/sandbox.js';

/** One test per select list: its single row must be the values after it. */
export function answers(db: Connection, cases: [string, ...Value[]][]) {
  test.each(cases)('%s', (list, ...row) => expect(rows(db, `SELECT ${list}`)).toEqual([row]));
}

/** One test per query, with all its rows. */
export function results(db: Connection, cases: [string, Value[][]][]) {
  test.each(cases)('%s', (sql, expected) => expect(rows(db, sql)).toEqual(expected));
}

/** Statements that Snowflake itself refuses, with a part of its message. */
export function errors(db: Connection, cases: [string, string][]) {
  test.each(cases)('fails: %s', (sql, message) => {
    expect(failure(db, sql)).toMatchObject({ message: expect.stringContaining(message), unsupported: false });
  });
}

/** Statements that only a real account can run, with the name of what the sandbox lacks. */
export function refusals(db: Connection, cases: [string, string][]) {
  test.each(cases)('is refused: %s', (sql, name) => {
    expect(failure(db, sql)).toMatchObject({ message: expect.stringContaining(name), unsupported: true });
  });
}
