import { describe, expect, it } from 'vitest';
import { readMoment } from '../../../src/local/data/dates.js';
import { readDecimal } from '../../../src/local/data/numbers.js';
import { wallTime, withOffset } from '../../../src/local/data/zones.js';
import { read, refusal } from './read.js';

const file = (cells: string[], delimiter = ',') =>
  [['ID', 'X'], ...cells.map((cell, id) => [id, cell])].map((row) => row.join(delimiter)).join('\n');
const values = async (...args: Parameters<typeof read>) => (await read(...args)).rows.map((row) => row[1]);

describe('numbers', () => {
  it.each([
    ['+007', '7'],
    ['.5', '0.5'],
    ['\u22121 234.50', '-1234.50'],
    ["1'234'567", '1234567'],
    ['12,34,567.8', '1234567.8'],
    ['1.5E+3', '1500'],
    ['25e-4', '0.0025'],
    ['(1,234.50)', '-1234.50'],
    ['7.25-', '-7.25'],
    ['\uff11\uff12\uff0e\uff15', '12.5'],
    ['(-7)', undefined],
    ['1,23', undefined],
    ['0,125', undefined],
    ['$5', undefined],
    ['-', undefined],
  ])('%s with a decimal point is %s', (text, decimal) => {
    expect(readDecimal(text, 'point')).toBe(decimal);
  });

  it('keep every digit in a bare number()', async () => {
    const digits = '12345678901234567890123456789012345678';
    expect(await values(file([digits]), { X: 'number' })).toEqual([digits]);
    expect(await values(file(['0.4', '0.000000000001']), { X: 'number' })).toEqual([0.4, 1e-12]);
    expect(await refusal(file([digits, '0.5']), { X: 'number' })).toMatch(/^2:2 bad-cell .* 38 digits/);
  });

  it('are rounded to a declared scale, with a note, and never cut to its precision', async () => {
    const declared = { X: { type: 'number', precision: 4, scale: 2 } };
    const { rows, notes } = await read(file(['1.5', '0.125']), declared);
    expect(rows.map((row) => row[1])).toEqual([1.5, 0.13]);
    expect(notes).toEqual(['T.csv:3:2 X declares 2 decimals, so longer numbers were rounded.']);
    expect(await refusal(file(['100']), declared)).toContain('does not fit in NUMBER(4, 2)');
    expect(await refusal(file(['99.999']), declared)).toContain('does not fit in NUMBER(4, 2)');
  });

  it('may be NaN or infinite only in a float', async () => {
    expect((await values(file(['NaN', '-Infinity', '']), { X: 'float' })).map(String)).toEqual([
      'NaN',
      '-Infinity',
      'null',
    ]);
    expect(await refusal(file(['1', 'NaN']), { X: 'number' })).toMatch(/^3:2 bad-cell "NaN" in X is not a number/);
  });

  it('take their decimal mark from the column, the file or the option, and else stop', async () => {
    expect(await values(file(['1.234', '2,5'], ';'), { X: 'number' })).toEqual([1234, 2.5]);
    expect(await values('A;X\n2,5;1.234\n', { X: 'number' })).toEqual([1234]);
    expect(await values(file(['1.234']), { X: 'number' })).toEqual([1.234]);
    expect(await values(file(['1,234'], ';'), { X: 'number' }, { decimal: 'comma' })).toEqual([1.234]);
    expect(await refusal(file(['7', '1,234'], ';'), { X: 'number' })).toBe(
      '3:2 ambiguous-cell 1,234 in X can be read in two ways, and no other cell settles it. ' +
        'Pass --decimal point for 1234, or --decimal comma for 1.234.',
    );
  });
});

describe('dates and times', () => {
  it.each([
    ['2026/4/3', '2026-04-03 00:00:00+00:00'],
    ['20260403', '2026-04-03 00:00:00+00:00'],
    ['Fri, 3 Apr 2026 14:05:00 GMT', '2026-04-03 14:05:00+00:00'],
    ['4/3/2026 12:05 AM', '2026-04-03 00:05:00+00:00'],
    ['3.4.2026, 14:05', '2026-04-03 14:05:00+00:00'],
    ['2026-04-03T14:05:06.123456-0330', '2026-04-03 14:05:06.123456-03:30'],
    ['02-JAN-96', '1996-01-02 00:00:00+00:00'],
  ])('%s is %s', (text, written) => {
    expect(withOffset(readMoment(text, 'mdy'), 'UTC')).toBe(written);
  });

  it.each(['2026-02-29', '2026-04-03 24:00', '2026-04-03 10:00 CET', '3 Foo 2026', '46115'])('%s is none', (text) => {
    expect(readMoment(text, 'dmy')).toBeUndefined();
  });

  it("use the column's zone, across a change of the clocks", () => {
    const at = (text: string) => readMoment(text, 'dmy');
    expect(withOffset(at('2026-03-29 01:30'), 'Europe/Berlin')).toBe('2026-03-29 01:30:00+01:00');
    expect(withOffset(at('2026-03-29 03:30'), 'Europe/Berlin')).toBe('2026-03-29 03:30:00+02:00');
    expect(wallTime(at('2026-04-30T21:00:00.5Z'), 'Asia/Tokyo')).toBe('2026-05-01 06:00:00.5');
  });

  it('stop when day and month could be swapped', async () => {
    const text = file(['01/01/2026', '03/04/2026']);
    expect(await refusal(text, { X: 'date' })).toMatch(
      /^3:2 ambiguous-cell .* --date-order dmy for 2026-04-03, or --date-order mdy for 2026-03-04/,
    );
    expect(await values(text, { X: 'date' }, { dateOrder: 'mdy' })).toEqual(['2026-01-01', '2026-03-04']);
    expect(await read(text)).toMatchObject({
      types: ['number', 'text'],
      notes: [expect.stringContaining('--date-order')],
    });
  });

  it('stop when a column mixes both orders, or a date has a time', async () => {
    expect(await refusal(file(['30/04/2026', '04/30/2026']), { X: 'date' })).toMatch(
      /^3:2 .* line 2, which has the day/,
    );
    expect(await refusal(file(['2026-04-03 10:00']), { X: 'date' })).toContain('without a time');
  });
});

describe('a cell that does not fit its type', () => {
  it('is never made NULL, unless the user says so', async () => {
    expect(await refusal(file(['1', 'N/A']), { X: 'number' })).toContain('pass --null "N/A"');
    expect(await values(file(['1', 'N/A']), { X: 'number' }, { nulls: ['N/A'] })).toEqual([1, null]);
  });

  it.each([
    ['Total', 'number', 'row of totals'],
    ['$5.00', 'number', 'without a currency'],
    ['#DIV/0!', 'number', '--null "#DIV/0!"'],
    ['46115', 'date', "spreadsheet's day number"],
  ])('such as %s in a %s has its likely cause named', async (cell, type, cause) => {
    expect(await refusal(file([cell]), { X: type })).toContain(cause);
  });

  it('is reported for every column at once', async () => {
    const problems = await refusal('A,B,C\nmaybe,{,xyz\n', { A: 'boolean', B: 'variant', C: 'binary' });
    expect(problems.split('\n').map((line) => line.slice(0, 3))).toEqual(['2:1', '2:2', '2:3']);
  });
});

describe('an undeclared column', () => {
  it.each([
    [['1', '', '2.5'], 'number'],
    [['1', 'NaN'], 'float'],
    [['TRUE', 'false'], 'boolean'],
    [['2026-04-03'], 'date'],
    [['2026-04-03', '2026-04-03 10:00:00'], 'timestamp_ntz'],
    [['2026-04-03T10:00:00Z'], 'timestamp_tz'],
    [['10:00:00'], 'time'],
    [['00123'], 'text'],
    [['+4930123'], 'text'],
    [['(1)', '(2)'], 'text'],
    [['192.168.100.200'], 'text'],
    [['"1,2"'], 'text'],
    [['Y', 'N'], 'text'],
    [['1', 'x'], 'text'],
    [[''], 'text'],
  ])('of %j is %s', async (cells, type) => {
    expect((await read(file(cells))).types[1]).toBe(type);
  });
});

it('reads JSON, booleans and binary as their declared types', async () => {
  const { rows } = await read('A,B,C\nYes,"{""k"": [1]}",0aFF\n', { A: 'boolean', B: 'variant', C: 'binary' });
  expect(rows).toEqual([[true, { k: [1] }, '0AFF']]);
});
