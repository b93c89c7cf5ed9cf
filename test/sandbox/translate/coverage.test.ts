import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FUNCTIONS } from '../../../src/sandbox/translate/functions/index.js';

test('every function that the sandbox knows is called by a test in this folder', () => {
  const read = (name: string) => readFileSync(new URL(name, import.meta.url), 'utf8');
  const words = new Set(readdirSync(import.meta.dirname).flatMap((name) => read(name).match(/\w+/g) ?? []));
  const tested = new Set([...FUNCTIONS].filter(([name]) => words.has(name)).map(([, definition]) => definition));
  expect([...FUNCTIONS].filter(([, definition]) => !tested.has(definition)).map(([name]) => name)).toEqual([]);
});
