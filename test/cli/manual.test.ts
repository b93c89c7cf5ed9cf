import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/compiler/load/assets.js';
import { snowsteward } from '../support/command.js';

const sections = readFileSync(packagePath('docs/commands.md'), 'utf8').split(/^## /m).slice(1);
const help = async (...args) => (await snowsteward('.', ...args, '--help')).stdout;
const commands = [...(await help()).matchAll(/^ {2}snowsteward (\w+)/gm)].map(([, name]) => name);

function optionsIn(text, line) {
  const names = (text.match(line) ?? []).flatMap((found) => found.match(/--[\w-]+/g));
  const own = names.filter((name) => !['--help', '--version', '--project'].includes(name));
  return own.map((name) => name.replace('--no-', '--')).sort();
}

test.each(commands)('docs/commands.md lists exactly the options of %s', async (command) => {
  const own = sections.filter((section) => new RegExp(`^.*\`${command}\\b`).test(section));
  expect(own).not.toEqual([]);
  expect(optionsIn(own.join(''), /^\| `--.*? \|/gm)).toEqual(optionsIn(await help(command), /^ {2,6}--[\w-]+/gm));
});
