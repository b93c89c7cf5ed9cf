import { Worker } from 'node:worker_threads';
import { packagePath } from './assets.js';
import type { ProjectFiles } from './find-files.js';
import type { Ran } from './run-files.js';

export type Report =
  | { readonly kind: 'started'; readonly file: string }
  | { readonly kind: 'printed'; readonly chunk: string | Uint8Array }
  | { readonly kind: 'done'; readonly result: Ran };

/** `file` is the last one that the thread started on. */
export type Outcome =
  | { readonly kind: 'done'; readonly result: Ran }
  | { readonly kind: 'stalled'; readonly file: string }
  | { readonly kind: 'crashed'; readonly file: string; readonly error: unknown };

/** A worker that waits for files to run. It does not keep the process alive. */
export function startWorker(): Worker {
  const worker = new Worker(packagePath('dist/compiler/load/run-worker.js'), {
    execArgv: ['--experimental-vm-modules', '--experimental-import-meta-resolve', '--no-warnings'],
    resourceLimits: { maxOldGenerationSizeMb: 2048 },
  });
  worker.on('error', () => undefined).unref();
  return worker;
}

const spares: Worker[] = [];

/** Gives the next thread a worker that has started already. */
export function keepSpare(worker: Worker): void {
  spares.push(worker.on('exit', () => spares.pop()));
}

/** Runs a project's files in a worker that stays for the next request, and is replaced if it stalls or dies. */
export class Thread {
  private worker: Worker | undefined;

  /** The worker has `seconds` for each file that it starts on. */
  async ask(files: ProjectFiles, seconds: number): Promise<Outcome> {
    const worker = (this.worker ??= this.start());
    let file = files.config;
    let timer: NodeJS.Timeout | undefined;
    let settle: (outcome: Outcome) => void;
    const onError = (error: unknown): void => settle({ kind: 'crashed', file, error });
    const onExit = (): void => onError('its thread stopped');
    const onReport = (report: Report): void => {
      if (report.kind === 'done') settle(report);
      else if (report.kind === 'printed') process.stderr.write(report.chunk);
      else {
        file = report.file;
        // The extra turn of the event loop lets in reports that arrived while this thread was busy.
        const check = (): void => void setImmediate(() => file === report.file && settle({ kind: 'stalled', file }));
        clearTimeout(timer);
        timer = setTimeout(check, seconds * 1000);
      }
    };
    const outcome = await new Promise<Outcome>((resolve) => {
      settle = resolve;
      worker.on('message', onReport).on('error', onError).on('exit', onExit).postMessage(files);
    });
    clearTimeout(timer);
    worker.off('message', onReport).off('error', onError).off('exit', onExit);
    if (outcome.kind !== 'done') this.close();
    return outcome;
  }

  close(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }

  private start(): Worker {
    const worker = spares.pop() ?? startWorker();
    worker.ref();
    // A timer that a rule file left behind can end the thread between two requests.
    const forget = (): void => {
      if (this.worker === worker) this.worker = undefined;
    };
    return worker.on('error', forget).on('exit', forget);
  }
}
