// Queries whose answers come from the page of Snowflake's documentation that each names.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Value } from '../../src/sandbox/index.js';
import { rows, useSandbox } from '../support/sandbox.js';

const db = useSandbox();
const cases = JSON.parse(readFileSync(new URL('conformance.json', import.meta.url), 'utf8')) as {
  sql: string;
  expect: Value[][];
}[];

test.each(cases)('$sql', ({ sql, expect: answer }) => expect(rows(db, sql)).toEqual(answer));
