import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Loader } from '../../../src/compiler/load/load-project.js';
import { formatDiagnostic } from '../../../src/compiler/model/diagnostic.js';
import { configFile } from '../../support/cli.js';
import { readFiles, tempFolder, writeFiles } from '../../support/folder.js';

const loader = new Loader();
afterAll(() => loader.close());

async function filesWithErrors(folder) {
  const { ran, typeErrors } = loader.load(folder);
  await ran;
  return (await typeErrors).map(({ file }) => file);
}

const uses = (from) => `import { x } from '${from}'; export const a: number = x;`;
const [NUMBER, TEXT] = ['export const x = 1;', "export const x = 'one';"];

// The text of rules/a.ts, the other files, and the edit that makes it wrong. A null deletes a file.
test.each([
  ['the file itself', 'export const a: number = 1;', {}, { 'rules/a.ts': 'export const a: string = 1;' }],
  [
    'an import of an import',
    uses('./b.js'),
    { 'rules/b.ts': "export * from '../lib/c.js';", 'lib/c.ts': NUMBER },
    { 'lib/c.ts': TEXT },
  ],
  [
    'an import of a type',
    "export const a: typeof import('./b.js').x = 1;",
    { 'rules/b.ts': NUMBER },
    { 'rules/b.ts': TEXT },
  ],
  ['JSON', uses('./b.json'), { 'rules/b.json': '{ "x": 1 }' }, { 'rules/b.json': '{ "x": "one" }' }],
  ['which file an import finds', uses('./b'), { 'rules/b/index.ts': NUMBER }, { 'rules/b.ts': TEXT }],
  ['a deleted import', uses('./b.js'), { 'rules/b.ts': NUMBER }, { 'rules/b.ts': null }],
  ['a script', 'export const a: N = 1;', { 'rules/b.ts': 'type N = number;' }, { 'rules/b.ts': 'type N = string;' }],
  [
    'what a global declaration imports',
    'export const a: N = 1;',
    { 'rules/b.ts': "import { x } from './c.js'; declare global { type N = typeof x }", 'rules/c.ts': NUMBER },
    { 'rules/c.ts': TEXT },
  ],
])('a file that passed is checked again after a change to %s', async (_, text, others, edit) => {
  const files = { 'snowsteward.config.ts': configFile(), 'rules/a.ts': text, ...others };
  const folder = tempFolder(files);
  expect(await filesWithErrors(folder)).toEqual([]);
  expect(readFiles(folder)).toEqual(files);
  for (const [path, edited] of Object.entries(edit)) {
    if (edited === null) rmSync(join(folder, path));
    else writeFiles(folder, { [path]: edited });
  }
  expect(await filesWithErrors(folder)).toEqual(['rules/a.ts']);
  expect(await filesWithErrors(folder)).toEqual(['rules/a.ts']);
});

async function errorsOf(files) {
  const { ran, typeErrors } = loader.load(tempFolder({ 'snowsteward.config.ts': configFile(), ...files }));
  await ran;
  return (await typeErrors).map(formatDiagnostic);
}

test('an error of several lines is one problem, whatever its file is called, and counts columns as an editor does', async () => {
  const text = '\uFEFF/* \u00e9\u{1F600} */ export const a: { b: number } = JSON as unknown as { b: string };';
  expect(await errorsOf({ 'rules/caf\u00e9 (1,2).ts': text })).toEqual([
    expect.stringMatching(
      /^rules\/caf\u00e9 \(1,2\).ts:1:24 type-error Type .* Types of property 'b' are incompatible/,
    ),
  ]);
});

test('a syntax error in a file that others import is reported once', async () => {
  expect(await errorsOf({ 'rules/a.ts': uses('../b.js'), 'b.ts': 'export const x = {\n a: 1 b: 2 c };' })).toEqual([
    expect.stringMatching(/^b.ts:2:7 syntax-error/),
  ]);
});

test("Node's common globals are known, as values and as types", async () => {
  const text = `const url: URL = new URL('https://example.com/?' + new URLSearchParams({ a: btoa('b') }));
    const bytes: Buffer = Buffer.from(url.href + crypto.randomUUID() + performance.now());
    export const size: number = bytes.length;`;
  expect(await errorsOf({ 'rules/a.ts': text })).toEqual([]);
});

test("the project's own tsconfig.json changes nothing", async () => {
  const files = { 'tsconfig.json': '{ "compilerOptions": { "noCheck": true } }', 'rules/b.ts': TEXT };
  expect(await errorsOf({ ...files, 'rules/a.ts': uses('./b.js') })).toEqual([
    expect.stringMatching(/^rules\/a.ts:1:\d+ type-error/),
  ]);
});
