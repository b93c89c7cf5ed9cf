import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { combineDiagnostics, Loader } from '../../../src/compiler/load/load-project.js';
import { formatDiagnostic } from '../../../src/compiler/model/diagnostic.js';
import { configFile, tableFile } from '../../support/cli.js';
import { tempFolder, writeFiles } from '../../support/folder.js';

const loader = new Loader();
afterAll(() => loader.close());

const projectOf = (files) => tempFolder({ 'snowsteward.config.ts': configFile(), ...files });

async function loadFolder(folder, options?) {
  const loading = loader.load(folder, options);
  const { project, diagnostics } = await loading.ran;
  const problems = combineDiagnostics(await loading.typeErrors, diagnostics).map(formatDiagnostic);
  const tables = project?.definitions.filter(({ kind }) => kind === 'table');
  return { project, problems, tables, names: tables?.map(({ name }) => name) };
}

const load = (files, options?) => loadFolder(projectOf(files), options);
const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

describe('finds', () => {
  test('every exported definition once, with no package.json', async () => {
    const { names, problems } = await load({
      'rules/b.ts': `${tableFile('B')}export { a as again } from './sub/a.js';`,
      'rules/sub/a.ts': tableFile('A'),
      'rules/loop.ts': `import { defineTable } from 'snowsteward';
        export default ['X', 'Y'].map((name) => defineTable({ name, columns: {} }));
        export const other = 1;`,
      'rules/plain.mjs': tableFile('PLAIN'),
      'rules/b.js': tableFile('COMPILED_COPY'),
      'rules/.hidden.ts': tableFile('HIDDEN'),
      'rules/b.test.ts': "import 'vitest';",
      'rules/notes.md': 'Notes',
    });
    expect(problems).toEqual([]);
    expect(names).toEqual(['A', 'B', 'PLAIN', 'X', 'Y']);
  });

  test('rule tests only on request', async () => {
    const folder = projectOf({ 'rules/a.cases.ts': tableFile('A') });
    expect((await loadFolder(folder)).names).toEqual([]);
    expect((await loadFolder(folder, { cases: true })).names).toEqual(['A']);
  });

  test('files behind links, and ends on a link that loops', async () => {
    const folder = projectOf({ 'rules/a.ts': tableFile('A'), 'shared/b.ts': tableFile('B') });
    symlinkSync('../shared', join(folder, 'rules/shared'));
    symlinkSync('.', join(folder, 'rules/loop'));
    expect((await loadFolder(folder)).names).toEqual(['A', 'B']);
  });
});

test.each(['module', 'commonjs'])('rule files are ordinary TypeScript in a %s project', async (type) => {
  const { names, problems } = await load({
    'package.json': JSON.stringify({ type }),
    'node_modules/old/index.js': "exports.name = 'OLD';",
    'node_modules/new/package.json': '{ "type": "module", "exports": { "import": "./main.js" } }',
    'node_modules/new/main.js': "export default 'NEW';",
    'lib/names.ts': "export enum Name { One = 'ENUM' } export interface Unused { a: 1 }",
    'lib/late.ts': "export const late = 'LATE';",
    'rules/list.json': '["JSON"]',
    'rules/name.txt': 'TEXT',
    'rules/a.ts': `import { readFileSync } from 'node:fs';
      import fresh from 'new';
      import { name as old } from 'old';
      import { defineTable } from 'snowsteward';
      import { Name, Unused } from '../lib/names';
      import list from './list.json' with { type: 'json' };
      const { late } = await import('../lib/late.ts');
      const text = readFileSync(new URL('name.txt', import.meta.url), 'utf8');
      export const all = [Name.One, ...list, late, text, old, fresh].map((name) => defineTable({ name, columns: {} }));`,
  });
  expect(problems).toEqual([]);
  expect(names).toEqual(['ENUM', 'JSON', 'LATE', 'TEXT', 'OLD', 'NEW']);
});

test('positions are exact, and a BOM and CRLF change nothing', async () => {
  const text = `import { column, defineTable, sql } from 'snowsteward'; type Gone = { a: 1 };
export const a = defineTable({ name: 'A' as string, columns: {
  /* \u00e9 */ ID: column.number()
    .notNull({ where: sql\`A = 1
      AND B = 2\` }) } });`;
  const folder = projectOf({ 'rules/a.ts': text });
  const { tables } = await loadFolder(folder);
  const file = join(folder, 'rules/a.ts');
  expect(tables[0].at).toEqual({ file, line: 2, column: 18 });
  expect(tables[0].declared.ID.rules[0].at).toEqual({ file, line: 4, column: 6 });
  writeFiles(folder, { 'rules/a.ts': `\uFEFF${text.replaceAll('\n', '\r\n')}` });
  expect((await loadFolder(folder)).tables).toEqual(tables);
});

test('a bracket in the path changes no position', async () => {
  const folder = tempFolder({ 'a (x)/snowsteward.config.ts': configFile(), 'a (x)/rules/a.ts': tableFile('A') });
  const { tables } = await loadFolder(join(folder, 'a (x)'));
  expect(tables[0].at).toEqual({ file: join(folder, 'a (x)/rules/a.ts'), line: 2, column: 18 });
});

test('each faulty file is reported where the fault is, and the others still load', async () => {
  const { names, problems } = await load({
    'rules/exits.ts': '\nprocess.exit(0);',
    'rules/fine.ts': tableFile('FINE'),
    'rules/imports-thrower.ts': "import './throws.js';",
    'rules/latin.ts': Buffer.from("export const a = 'caf\xe9';", 'latin1'),
    'rules/large.ts': `// ${'x'.repeat(5e6)}`,
    'rules/syntax.ts': 'export const a = {\n  b: 1 c: 2 };',
    'rules/throws.ts': "const a: number = 1;\nif (a) throw new RangeError('No\\nluck');",
    'rules/throws-text.ts': "throw 'text';",
    'rules/type.ts': tableFile('TYPE', 'ID: column.nubmer()'),
  });
  expect(problems).toEqual(
    matching(
      /^rules\/exits.ts:2:9 file-threw .*process.exit\(\) was called/,
      /^rules\/large.ts:1:1 file-too-large .*5 MB/,
      /^rules\/latin.ts:1:1 bad-encoding .*Save it as UTF-8/,
      /^rules\/syntax.ts:2:8 syntax-error ',' expected/,
      /^rules\/throws-text.ts:1:1 file-threw .*'text'/,
      /^rules\/throws.ts:2:14 file-threw .*RangeError: No luck\./,
      /^rules\/type.ts:2:\d+ type-error Property 'nubmer' does not exist/,
    ),
  );
  expect(names).toEqual(['FINE']);
});

test.each([
  ['a missing file', "\nimport { a } from './gone.js'; a();", /^rules\/a.ts:2:\d+ .*gone.js/],
  ['a missing package', "\n// @ts-ignore\nimport 'gone';", /^rules\/a.ts:3:1 bad-import Cannot import 'gone'/],
  ['a missing export', "import { nope } from 'snowsteward'; nope();", /^rules\/a.ts:1:10 type-error .*nope/],
  [
    'a promise that is rejected',
    "void Promise.reject(new Error('late')); await new Promise(() => {});",
    /file-threw .*late/,
  ],
  ['endless recursion', 'const f = (): number => f() + 1;\nf();', /^rules\/a.ts:1:\d+ file-threw .*call stack/],
  [
    'a function in place of a value',
    tableFile('A', 'ID: column.number().notNull({ description: (() => 1) as never })'),
    /^rules\/a.ts:2:\d+ not-data/,
  ],
])('%s is one problem', async (_, text, pattern) => {
  expect((await load({ 'rules/a.ts': text })).problems).toEqual(matching(pattern));
});

test('two files that need each other at once are told how to break the cycle', async () => {
  const { problems } = await load({
    'rules/a.ts': "import { b } from './b.js';\nexport const a: number = b;",
    'rules/b.ts': "import { a } from './a.js';\nexport const b: number = a;",
  });
  expect(problems[0]).toMatch(/^rules\/[ab].ts:2:26 file-threw .*by name/);
});

test.each(['for (;;);', 'await new Promise(() => {});'])('a file that never returns is named: %s', async (text) => {
  const files = { 'rules/a.ts': "import '../stuck.js';", 'stuck.ts': text };
  expect((await load(files, { seconds: 1 })).problems).toEqual(matching(/^stuck.ts:1:1 file-stalled/));
  expect((await load({ 'rules/a.ts': tableFile('A') })).names).toEqual(['A']);
});

test('what a file prints goes to standard error, and a timer that it leaves holds nothing up', async () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const { problems } = await load({ 'rules/a.ts': "console.log('hello'); setInterval(() => {}, 1e6);" });
  const printed = write.mock.calls.flat();
  write.mockRestore();
  expect(problems).toEqual([]);
  expect(printed).toEqual(['hello\n']);
});

test('rules that no file exports are noted, and a table that is only a name is not', async () => {
  const folder = projectOf({
    'rules/a.ts': `import { column, defineTable } from 'snowsteward';
      const make = (name: string) => defineTable({ name, columns: { ID: column.number().notNull() } });
      const forgotten = defineTable({ name: 'A', columns: { ID: column.number().unique() } });
      const named = defineTable({ name: 'B', columns: { ID: column.number() } });
      export const inObject = { c: make('C') };
      export const inArray = [[make('D')]];`,
  });
  const loading = loader.load(folder);
  const [{ notes }] = await Promise.all([loading.ran, loading.typeErrors]);
  expect(notes.map(formatDiagnostic)).toEqual(
    matching(/^rules\/a.ts:3:25 not-exported/, /^rules\/a.ts:2:38 not-exported/),
  );
});

test('a missing or wrong config is explained', async () => {
  expect((await loadFolder(tempFolder())).problems).toEqual(matching(/no-config .*snowsteward init/));
  const { problems } = await load({ 'snowsteward.config.ts': "export default { database: 'A' };" });
  expect(problems).toEqual(matching(/^snowsteward.config.ts:1:1 no-config .*defineConfig/));
});

test('loading again sees edits, new files and deletions, in imported files too', async () => {
  const folder = projectOf({
    'rules/a.ts': `import { defineTable } from 'snowsteward'; import { name } from '../name.js';
      export const a = defineTable({ name, columns: {} });`,
    'name.ts': "export const name = 'ONE';",
  });
  expect((await loadFolder(folder)).names).toEqual(['ONE']);
  writeFiles(folder, { 'name.ts': 'export const name = 2;' });
  expect((await loadFolder(folder)).problems).toEqual(matching(/^rules\/a.ts:2:\d+ type-error/));
  rmSync(join(folder, 'name.ts'));
  expect((await loadFolder(folder)).problems).toEqual(matching(/^rules\/a.ts:1:\d+ type-error Cannot find module/));
  writeFiles(folder, { 'name.ts': "export const name = 'TWO';", 'rules/b.ts': tableFile('B') });
  expect(await loadFolder(folder)).toMatchObject({ names: ['TWO', 'B'], problems: [] });
});

test('too many files are refused before any is read', async () => {
  const files = Object.fromEntries(Array.from({ length: 20_001 }, (_, i) => [`rules/${i}.ts`, '']));
  expect((await load(files)).problems).toEqual(matching(/too-many-files .*20000/));
});
