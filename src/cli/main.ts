#!/usr/bin/env node
import { packagePath } from '../compiler/load/assets.js';
import { loadWithBytecode } from './bytecode.js';
import type * as Program from './program.js';

// A reader such as `head` may close the pipe early. The exit code still says how the command went.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const args = process.argv.slice(2);
const program = loadWithBytecode(packagePath('dist/cli/program.cjs'), args[0] ?? '');
await (program.exports as typeof Program).run(args);
// Help, or a refusal, runs too little of the program for its bytecode to be worth keeping.
if (process.exitCode === 0 || process.exitCode === 1) program.save();
