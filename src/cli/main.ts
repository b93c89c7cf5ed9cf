#!/usr/bin/env node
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
keepSpare(worker);
await run(process.argv.slice(2));
