import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Data is kept here between runs. */
export const HOME = fileURLToPath(new URL('../.bench', import.meta.url));

export const benchFile = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A new folder that holds these files. An object is written as JSON, which is YAML too. */
export function workFolder(name, files) {
  const folder = join(HOME, 'work', name);
  rmSync(folder, { recursive: true, force: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content, null, 1));
  }
  return folder;
}
