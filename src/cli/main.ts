#!/usr/bin/env node
import { packagePath } from '../compiler/load/assets.js';
import { loadWithBytecode } from './bytecode.js';
import type * as Program from './program.js';

const args = process.argv.slice(2);
const program = loadWithBytecode(packagePath('dist/cli/program.cjs'), args[0] ?? '');
await (program.exports as typeof Program).run(args);
// Help, or a refusal, runs too little of the program for its bytecode to be worth keeping.
if (process.exitCode === 0 || process.exitCode === 1) program.save();
