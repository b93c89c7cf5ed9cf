// What one run keeps to make the next one faster. A run gives the same result without it, so nothing here may fail.
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../compiler/load/assets.js';

const MAX_ENTRIES = 200;
const HASH_LENGTH = 64;

/** Inside the installed package: out of the user's repository, as trusted as our code, and gone when that is replaced. */
const cacheFolder = (): string => process.env.SNOWSTEWARD_CACHE || packagePath('.cache');

export function hashOf(...parts: readonly (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(`${part.length}:`).update(part), createHash('sha256')).digest('hex');
}

/** What was stored under this name for this version, unless it has been damaged since. */
export function readCached(name: string, version: string): Buffer | undefined {
  try {
    const stored = readFileSync(join(cacheFolder(), `${hashOf(name)}.entry`));
    const content = stored.subarray(HASH_LENGTH);
    return stored.toString('latin1', 0, HASH_LENGTH) === hashOf(version, content) ? content : undefined;
  } catch {
    return undefined;
  }
}

export function writeCached(name: string, version: string, content: Buffer): void {
  const folder = cacheFolder();
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const draft = join(folder, `${hashOf(randomUUID())}.entry`);
    writeFileSync(draft, Buffer.concat([Buffer.from(hashOf(version, content)), content]));
    renameSync(draft, join(folder, `${hashOf(name)}.entry`));
    prune(folder);
  } catch {
    // The package may be installed where it cannot be written to.
  }
}

/** Removes the older half of a full cache. */
function prune(folder: string): void {
  const names = readdirSync(folder).filter((name) => /^[0-9a-f]{64}\.entry$/.test(name));
  if (names.length <= MAX_ENTRIES) return;
  const entries = names.map((name) => join(folder, name)).map((path) => ({ path, at: statSync(path).mtimeMs }));
  for (const { path } of entries.sort((a, b) => b.at - a.at).slice(MAX_ENTRIES / 2)) rmSync(path, { force: true });
}
