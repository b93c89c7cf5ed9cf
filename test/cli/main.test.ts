import { expect, test } from 'vitest';
import { snowsteward } from '../support/cli.js';
import { readFiles, tempFolder } from '../support/folder.js';

test('--help lists the commands, and --version gives the version', () => {
  const folder = tempFolder();
  expect(snowsteward(folder, '--help')).toMatchObject({ status: 0, stdout: expect.stringMatching(/init[^]*build/) });
  expect(snowsteward(folder, '--version')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+/),
  });
});

test.each([
  [[], /Name a command/],
  [['biuld'], /Did you mean build/],
  [['build', '--chek'], /Unknown argument: chek/],
  [['build', '--out'], /Not enough arguments following: out/],
  [['build', '--out', 'a', '--out', 'b'], /--out is given more than once/],
  [['build', '--project', 'a', '--project', 'b'], /--project is given more than once/],
  [['build', '--check', '--watch'], /mutually exclusive/],
  [['build', '--project', 'nowhere'], /nowhere holds no snowsteward.config.ts/],
])('%j is bad usage', (args, message) => {
  const folder = tempFolder();
  expect(snowsteward(folder, ...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(readFiles(folder)).toEqual({});
});
