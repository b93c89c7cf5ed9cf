import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { runPython } from '../support/python.js';

export function readJson(folder: string, path: string) {
  return JSON.parse(readFileSync(join(folder, path), 'utf8'));
}

/** Runs a function of peers.py in a virtualenv, and gives the verdicts by check name. */
export async function runPeer(virtualenv: string, cwd: string, task = virtualenv) {
  const script = fileURLToPath(new URL('peers.py', import.meta.url));
  const { status, stderr } = await runPython(virtualenv, ['python', '-P', script, task], { cwd });
  expect(status, stderr).toBe(0);
  const verdicts = readJson(cwd, 'verdicts.json');
  expect(task === 'load' || Object.keys(verdicts).length > 0, stderr).toBe(true);
  return verdicts;
}
