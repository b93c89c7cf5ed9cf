import { expect, it } from 'vitest';
import { configFile } from '../support/cli.js';
import { snowsteward } from '../support/command.js';
import { readFiles, tempFolder } from '../support/folder.js';

const RULES = `import { check, column, defineTable, sql } from 'snowsteward';
export const items = defineTable({ name: 'ITEMS', columns: { CODE: column.text().notNull() },
  rules: (c, t) => ({
    short: check.everyRow(sql\`TOOLS.TEXT.IS_SHORT(\${c.CODE})\`),
    digits: check.everyRow(sql\`UTIL.DIGITS(\${c.CODE}) = 0\`),
    python: check.everyRow(sql\`UTIL.SNAKE(\${c.CODE})\`),
    pattern: check.noRows(sql\`SELECT * FROM \${t} MATCH_RECOGNIZE (ORDER BY CODE PATTERN (x) DEFINE x AS TRUE)\`),
  }) });
`;

const CASES = `import { testRules } from 'snowsteward';
import { items } from './items.js';
export const cases = testRules(items, { cases: {
  long: { rows: [{ CODE: 'abcd1' }], fails: { short: 1, digits: 1 } },
  beyond: { rows: [{ CODE: 'a' }], fails: { pattern: true } },
} });
`;

const FILES = {
  'snowsteward.config.ts': configFile(),
  'rules/items.ts': RULES,
  'samples/ITEMS.csv': 'CODE\nab\nabcd1\n',
  'functions/text/short.SQL':
    '\ufeffUSE ROLE ADMIN;\r\nUSE DATABASE tools;\r\nuse schema text;\r\n-- At most three.\r\n' +
    "create function is_short(s varchar) returns boolean as 'LENGTH(s) <= 3';\r\nGRANT USAGE ON FUNCTION is_short(varchar) TO ROLE x;",
  'functions/util.sql': `CREATE OR REPLACE FUNCTION util.digits(s VARCHAR) RETURNS FLOAT LANGUAGE JAVASCRIPT AS $$ return S.replace(/\\D/g, '').length; $$;
    CREATE FUNCTION util.snake(s VARCHAR) RETURNS BOOLEAN LANGUAGE PYTHON HANDLER = 'f' AS 'def f(s): return True';`,
};

const LIMIT = /^The sandbox does not support[^]*limit of the sandbox[^]*try --connection/;

it("try runs rules that call the project's functions, and blames the sandbox for what it lacks", async () => {
  const { status, stdout } = await snowsteward(tempFolder(FILES), 'try', '--format', 'json');
  expect(JSON.parse(stdout).results).toMatchObject([
    { rule: 'CODE.notNull', status: 'PASSED' },
    { rule: 'short', status: 'FAILED', value: 1 },
    { rule: 'digits', status: 'FAILED', value: 1 },
    { rule: 'python', status: 'ERROR', message: expect.stringMatching(LIMIT) },
    { rule: 'pattern', status: 'ERROR', message: expect.stringMatching(LIMIT) },
  ]);
  expect(status).toBe(1);
});

it('a rule that the sandbox cannot run fails only the cases that are about it', async () => {
  const folder = tempFolder({ ...FILES, 'rules/items.cases.ts': CASES });
  const { stdout } = await snowsteward(folder, 'test', '--format', 'json', '--junit', 'junit.xml');
  expect(readFiles(folder)['junit.xml']).toMatch(
    /tests="4" failures="1" errors="0" skipped="2"[^]*"python".*\s+<skipped /,
  );
  expect(JSON.parse(stdout)).toMatchObject({
    cases: [
      { name: 'long', passed: true },
      { name: 'beyond', passed: false, differences: [{ rule: 'pattern', actual: 'cannot run in the sandbox' }] },
    ],
    notRun: [{ rule: 'python', message: expect.stringMatching(LIMIT) }, { rule: 'pattern' }],
  });
});

it('rehearse has the functions too, and writes NaN and infinity as text', async () => {
  const folder = tempFolder({ ...FILES, 's.sql': "SELECT UTIL.DIGITS('a1'), 'NaN'::FLOAT, '-inf'::FLOAT" });
  const { stdout } = await snowsteward(folder, 'rehearse', 's.sql', '--no-deploy', '--format', 'json');
  expect(JSON.parse(stdout).steps[0].rows).toEqual([[1, 'NaN', '-Infinity']]);
});

it("!deploy brings the next release's new and edited functions, and leaves the others as they are", async () => {
  const create = (name: string, value: string) => `CREATE FUNCTION UTIL.${name}() RETURNS INT AS '${value}';\n`;
  const release = (folder: string, functions: string) => ({
    [`${folder}/snowsteward.config.ts`]: configFile(),
    [`${folder}/rules/items.ts`]: RULES,
    [`${folder}/functions/f.sql`]: functions,
  });
  const folder = tempFolder({
    ...release('.', create('SAME', '1') + create('EDITED', '1')),
    ...release('next', create('SAME', '1') + create('EDITED', '2') + create('ADDED', '3')),
    ...release('bad', create('BAD', '1 +')),
    's.sql': `CREATE OR REPLACE FUNCTION UTIL.SAME() RETURNS INT AS '9';
!deploy bad
!deploy next
SELECT UTIL.SAME(), UTIL.EDITED(), UTIL.ADDED();`,
  });
  const { stdout } = await snowsteward(folder, 'rehearse', 's.sql', '--no-deploy', '--format', 'json');
  expect(JSON.parse(stdout).steps).toMatchObject([
    { error: null },
    { error: expect.stringMatching(/f\.sql:1:1 bad-function/) },
    { error: null },
    { rows: [[9, 2, 3]] },
  ]);
});

it('try finds no short name that a scheduled run would not find', async () => {
  const rules = `import { check, column, defineTable, sql } from 'snowsteward';
    export const items = defineTable({ name: 'ITEMS', columns: { CODE: column.text() }, rules: () => ({
      table: check.noRows(sql\`SELECT * FROM ITEMS WHERE FALSE\`),
      function: check.everyRow(sql\`YES()\`) }) });`;
  const files = { 'rules/items.ts': rules, 'functions/yes.sql': "CREATE FUNCTION YES() RETURNS BOOLEAN AS 'TRUE';" };
  const { stdout } = await snowsteward(tempFolder({ ...FILES, ...files }), 'try', '--format', 'json');
  expect(JSON.parse(stdout).results).toMatchObject([
    { status: 'ERROR', message: expect.stringContaining("sql.table('ITEMS')") },
    { status: 'ERROR', message: expect.stringContaining('with its schema') },
  ]);
});

it('a function with a mistake is reported with its file and line', async () => {
  const folder = tempFolder({ ...FILES, 'functions/bad.sql': "\nCREATE FUNCTION f() RETURNS INT AS '1 +';" });
  const { status, stderr } = await snowsteward(folder, 'try');
  expect(stderr).toMatch(/bad\.sql:2:1 bad-function .*syntax error/);
  expect(status).toBe(2);
});

it('a cleansed table that the sandbox cannot compute leaves the other tables to be checked', async () => {
  const rules = `import { column, defineCleansed, defineTable, sql } from 'snowsteward';
    export const items = defineTable({ name: 'ITEMS', columns: { CODE: column.text().notNull() } });
    export const placed = defineCleansed({ name: 'PLACED', from: items, refresh: { lag: '1 hour' }, warehouse: 'W',
      set: (c) => ({ X: sql\`ST_X(\${c.CODE})\` }), rules: (c) => ({ coded: c.CODE.notNull() }) });
    export const later = defineCleansed({ name: 'LATER', from: placed, refresh: { lag: '1 hour' }, warehouse: 'W',
      set: () => ({ Y: sql\`1\` }), rules: (c) => ({ coded: c.CODE.notNull() }) });`;
  const { status, stdout } = await snowsteward(
    tempFolder({ ...FILES, 'rules/items.ts': rules }),
    'try',
    '--format',
    'json',
  );
  expect(JSON.parse(stdout).results).toMatchObject([
    { rule: 'CODE.notNull', status: 'PASSED' },
    { status: 'ERROR', message: expect.stringMatching(LIMIT) },
    { status: 'ERROR', message: expect.stringMatching(LIMIT) },
  ]);
  expect(status).toBe(1);
});

it('a DMF that the sandbox cannot run leaves the other rules of its table to be checked', async () => {
  const rules = `import { check, column, defineTable, sql } from 'snowsteward';
    export const items = defineTable({ name: 'ITEMS', engine: 'dmf', columns: { CODE: column.text() }, rules: (c) => ({
      filled: check.dmf('NULL_COUNT', [c.CODE], { max: 0 }),
      place: check.everyRow(sql\`\${c.CODE}::GEOGRAPHY IS NOT NULL\`) }) });`;
  const { stdout } = await snowsteward(tempFolder({ ...FILES, 'rules/items.ts': rules }), 'try', '--format', 'json');
  expect(JSON.parse(stdout).results).toMatchObject([
    { status: 'PASSED' },
    { status: 'ERROR', message: expect.stringMatching(LIMIT) },
  ]);
});
