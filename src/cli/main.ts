#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { packagePath } from '../compiler/load/assets.js';
import { startWorker } from '../compiler/load/thread.js';
import { loadWithBytecode } from './bytecode.js';
import type * as Program from './program.js';

// A reader such as `head` may close the pipe early. The exit code still says how the command went.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Most commands run the rule files, and the worker for that can start while the program loads.
const worker = startWorker();
const { keepSpare, run } = loadWithBytecode(packagePath('dist/cli/program.cjs')).exports as typeof Program;
// Node 20 spends an eighth of a short command's CPU time optimizing code that is soon done with, unless it waits longer.
// This comes after the bytecode is loaded, since V8 refuses bytecode that was made under other flags.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=2000000');
keepSpare(worker);
await run(process.argv.slice(2));
