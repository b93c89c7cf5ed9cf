import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { runPython } from './python.js';

const SCRIPT = fileURLToPath(new URL('opinions.py', import.meta.url));

export async function opinionOf(job: 'run' | 'sqlglot' | 'sqlfluff', input: unknown[]) {
  const { status, stdout, stderr } = await runPython('opinions', ['python', SCRIPT, job], {
    input: JSON.stringify(input),
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}
