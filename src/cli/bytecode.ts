// Compiling the program would take a tenth of a short command's time, so the package's build does it once.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/** Bytecode suits only the Node that made it. */
function bytecodeOf(path: string): string {
  return `${path}.${process.version}-${process.arch}.bytecode`;
}

function scriptOf(path: string, cachedData?: Buffer): Script {
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  return new Script(wrapped, { filename: path, cachedData });
}

/** Call this whenever the CommonJS file is written: V8 itself compares only the length of the source. */
export function saveBytecode(path: string): void {
  // V8 would otherwise leave each function until it is first called.
  setFlagsFromString('--no-lazy');
  const script = scriptOf(path);
  setFlagsFromString('--lazy');
  writeFileSync(bytecodeOf(path), script.createCachedData());
}

/** What the CommonJS file exports, and whether its bytecode could be used. */
export function loadWithBytecode(path: string): { readonly exports: unknown; readonly usedBytecode: boolean } {
  const bytecode = bytecodeOf(path);
  const script = scriptOf(path, existsSync(bytecode) ? readFileSync(bytecode) : undefined);
  const module = { exports: {} };
  const run = script.runInThisContext() as (...args: unknown[]) => void;
  run(module.exports, createRequire(path), module, path, dirname(path));
  return { exports: module.exports, usedBytecode: script.cachedDataRejected === false };
}
