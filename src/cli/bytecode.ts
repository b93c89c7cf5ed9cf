import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { hashOf, readCached, writeCached } from './cache.js';

export interface Loaded {
  readonly exports: unknown;
  /** Call this once the work is done. */
  readonly save: () => void;
}

/**
 * Loads a CommonJS file with the bytecode that V8 made of it in an earlier run. Node does this itself only from
 * version 22. Bytecode is kept apart for each `purpose`, since it covers only the functions that ran.
 */
export function loadWithBytecode(path: string, purpose: string): Loaded {
  const source = readFileSync(path);
  // V8 itself compares only the length of the source.
  const [name, version] = [`bytecode ${purpose} ${path}`, hashOf(process.version, process.arch, source)];
  const cachedData = readCached(name, version);
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source.toString()}\n})`;
  const script = new Script(wrapped, { filename: path, cachedData });
  const module = { exports: {} };
  const run = script.runInThisContext() as (...args: unknown[]) => void;
  run(module.exports, createRequire(path), module, path, dirname(path));
  return {
    exports: module.exports,
    save() {
      if (cachedData === undefined || script.cachedDataRejected) writeCached(name, version, script.createCachedData());
    },
  };
}
