import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { loadWithBytecode } from '../../src/cli/bytecode.js';
import { readCached, writeCached } from '../../src/cli/cache.js';
import { tempFolder } from '../support/folder.js';

afterEach(() => vi.unstubAllEnvs());

function cacheIn(folder) {
  vi.stubEnv('SNOWSTEWARD_CACHE', folder);
  return folder;
}

test('gives back only an undamaged entry of the same version', () => {
  const folder = cacheIn(tempFolder());
  writeCached('name', 'one', Buffer.from('content'));
  expect(String(readCached('name', 'one'))).toBe('content');
  expect(readCached('name', 'two')).toBeUndefined();
  const entry = join(folder, readdirSync(folder)[0]);
  writeFileSync(entry, readFileSync(entry).subarray(0, -1));
  expect(readCached('name', 'one')).toBeUndefined();
});

test('does without a folder that cannot be made', () => {
  cacheIn(join(tempFolder({ file: '' }), 'file/cache'));
  writeCached('name', 'one', Buffer.from('content'));
  expect(readCached('name', 'one')).toBeUndefined();
});

test('stays small, and removes no file but its own', () => {
  const folder = cacheIn(tempFolder({ 'notes.txt': '' }));
  for (let n = 0; n < 210; n++) writeCached(`name ${n}`, 'one', Buffer.from(''));
  expect(readdirSync(folder)).toHaveLength(110);
  expect(readdirSync(folder)).toContain('notes.txt');
});

test('never runs the bytecode of other source of the same length', () => {
  const cache = cacheIn(tempFolder());
  const path = join(tempFolder(), 'program.cjs');
  const run = (value) => {
    writeFileSync(path, `exports.value = ${value};`);
    const { exports, save } = loadWithBytecode(path, 'test');
    save();
    return exports;
  };
  expect([1, 1, 2].map(run)).toEqual([{ value: 1 }, { value: 1 }, { value: 2 }]);
  expect(readdirSync(cache)).toHaveLength(1);
});
