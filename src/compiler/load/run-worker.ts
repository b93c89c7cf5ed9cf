import { parentPort } from 'node:worker_threads';
import { transform } from 'esbuild';
import type { ProjectFiles } from './find-files.js';
import { runFiles } from './run-files.js';
import type { Report } from './thread.js';

function report(message: Report): void {
  parentPort?.postMessage(message);
}

// What a rule file prints must stay out of standard output, which may be JSON.
let mayPrint = 0;
process.stdout.write = process.stderr.write = (chunk: string | Uint8Array): boolean => {
  if (mayPrint > 0) report({ kind: 'printed', chunk });
  mayPrint -= chunk.length;
  return true;
};

// Node itself calls process.exit to end a thread after an uncaught error.
const exit = process.exit.bind(process);
process.on('uncaughtExceptionMonitor', () => (process.exit = exit));
process.exit = (): never => {
  throw new Error('process.exit() was called');
};

// Both take a while to start, and the files may not be known yet.
void Promise.allSettled([transform(''), import('../../index.js')]);

parentPort?.on('message', (files: ProjectFiles) => {
  mayPrint = 1e6;
  void runFiles(
    files,
    (file) => report({ kind: 'started', file }),
    (result) => report({ kind: 'done', result }),
  );
});
