import { expect, it } from 'vitest';
import { listedStewards } from '../../../src/runtime/messages/steward-rows.js';

const read = (table: string | undefined, email: string | undefined) =>
  listedStewards(
    [{ ...(table === undefined ? {} : { table }), ...(email === undefined ? {} : { email }) }],
    ['SHOP', 'SALES'],
  );

it.each(['T', ' t ', 'sales.t', 'shop.Sales."T"\n'])('completes the table name %j', (table) => {
  expect(read(table, ' a@example.com ')).toEqual({
    addresses: new Map([['SHOP.SALES.T', ['a@example.com']]]),
    bad: [],
  });
});

it.each([
  'a@example.com,b@example.com',
  'a@example.com; b@example.com;',
  'a@example.com\r\nb@example.com',
  '"Team, A" <a@example.com>, Team B <b@example.com>',
  'a@example.com <b@example.com>',
])('splits %j', (email) => {
  expect(read('T', email).addresses.get('SHOP.SALES.T')).toEqual(['a@example.com', 'b@example.com']);
});

it.each([
  [undefined, 'a@example.com', '(NULL, "a@example.com"): TABLE_NAME is not'],
  ['a.b.c.d', 'a@example.com', 'TABLE_NAME is not'],
  ['T', undefined, '("T", NULL): STEWARD_EMAIL is empty'],
  ['T', ' , ', 'STEWARD_EMAIL is empty'],
  ['T', 'a@example.com, ops', '"ops" is not an address'],
])('names the row (%j, %j)', (table, email, complaint) => {
  expect(read(table, email).bad.map((row) => row.complaint)).toEqual([expect.stringContaining(complaint)]);
});

it('keeps the good address beside a bad one', () => {
  expect(read('T', 'ops, a@example.com').addresses.get('SHOP.SALES.T')).toEqual(['a@example.com']);
});
