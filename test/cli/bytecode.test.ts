import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { loadWithBytecode, saveBytecode } from '../../src/cli/bytecode.js';
import { packagePath } from '../../src/compiler/load/assets.js';
import { tempFolder } from '../support/folder.js';

const program = (value) => `exports.value = (() => ${value})();`;
const saved = () => {
  const folder = tempFolder({ 'program.cjs': program(1) });
  saveBytecode(join(folder, 'program.cjs'));
  return { folder, path: join(folder, 'program.cjs') };
};

test("the command line starts from the bytecode that the package's build made", () => {
  const script = `const { loadWithBytecode } = await import(process.argv[1]);
    console.log(loadWithBytecode(process.argv[2]).usedBytecode);`;
  const args = [pathToFileURL(packagePath('dist/cli/bytecode.js')).href, packagePath('dist/cli/program.cjs')];
  expect(String(execFileSync(process.execPath, ['--input-type=module', '-e', script, ...args])).trim()).toBe('true');
});

test('a file with no bytecode for this Node runs from its source', () => {
  const path = join(tempFolder({ 'program.cjs': program(1), 'program.cjs.v1.0.0-x64.bytecode': 'old' }), 'program.cjs');
  expect(loadWithBytecode(path)).toEqual({ exports: { value: 1 }, usedBytecode: false });
});

test('so does one whose bytecode V8 refuses', () => {
  const { folder, path } = saved();
  writeFileSync(join(folder, readdirSync(folder).sort()[1]), 'not bytecode');
  writeFileSync(path, program(22));
  expect(loadWithBytecode(path)).toEqual({ exports: { value: 22 }, usedBytecode: false });
});

test('saving again replaces the bytecode of other source of the same length', () => {
  const { folder, path } = saved();
  writeFileSync(path, program(2));
  saveBytecode(path);
  expect(loadWithBytecode(path).exports).toEqual({ value: 2 });
  expect(readdirSync(folder)).toHaveLength(2);
});
