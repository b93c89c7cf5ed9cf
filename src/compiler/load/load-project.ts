import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Diagnostic, sortDiagnostics } from '../model/diagnostic.js';
import { findFiles, type ProjectFiles } from './find-files.js';
import { LoadProblem, startOf } from './problem.js';
import type { Ran } from './run-files.js';
import { Thread } from './thread.js';
import { typeCheck } from './type-check.js';

export interface LoadOptions {
  /** Whether to load the rule tests, `*.cases.ts`, as well. */
  readonly cases?: boolean | undefined;
  /** How long one file may run. */
  readonly seconds?: number | undefined;
}

export interface Loading {
  readonly ran: Promise<Ran>;
  readonly typeErrors: Promise<readonly Diagnostic[]>;
}

const SECONDS = 20;

/** The project's files, or the outcome of a load that cannot start. */
function filesOf(folder: string, cases: boolean): ProjectFiles | Ran {
  const root = existsSync(folder) ? realpathSync.native(folder) : resolve(folder);
  try {
    return findFiles(root, cases);
  } catch (error) {
    if (!(error instanceof LoadProblem)) throw error;
    return { diagnostics: [error.toDiagnostic(root)], sources: [] };
  }
}

/** Runs a project's files in a thread while `tsc` checks their types. Loading again reuses what is unchanged. */
export class Loader {
  private readonly runner = new Thread();
  private readonly closing = new AbortController();

  load(folder: string, { cases = false, seconds = SECONDS }: LoadOptions = {}): Loading {
    const found = filesOf(folder, cases);
    if ('diagnostics' in found) return { typeErrors: Promise.resolve([]), ran: Promise.resolve(found) };
    return { ran: this.run(found, seconds), typeErrors: this.check(found) };
  }

  /** Runs the config alone, and checks no types. */
  async loadConfig(folder: string): Promise<Ran> {
    const found = filesOf(folder, false);
    return 'diagnostics' in found ? found : this.run({ ...found, rules: [] }, SECONDS);
  }

  close(): void {
    this.runner.close();
    this.closing.abort();
  }

  private async run(files: ProjectFiles, seconds: number): Promise<Ran> {
    const outcome = await this.runner.ask(files, seconds);
    if (outcome.kind === 'done') return outcome.result;
    const [code, message] =
      outcome.kind === 'stalled'
        ? ['file-stalled', `This file was still running after ${seconds} seconds.`]
        : ['file-threw', `Running this file failed: ${String(outcome.error)}`];
    const fix = 'Look for an endless loop, or a promise that is never settled or never awaited.';
    const problem = new LoadProblem(startOf(outcome.file), code, message, fix);
    return { diagnostics: [problem.toDiagnostic(files.root)], sources: [outcome.file] };
  }

  private async check(files: ProjectFiles): Promise<Diagnostic[]> {
    const problems = await typeCheck(files, this.closing.signal).catch((error: Error) => {
      const message = `The types could not be checked: ${error.message}`;
      const fix =
        'syscall' in error
          ? 'Check that the temporary folder can be written to, and that Snowsteward is installed whole.'
          : 'Look for a very large or very deeply nested expression, and split it.';
      return [new LoadProblem(startOf(files.config), 'type-error', message, fix)];
    });
    return problems.map((problem) => problem.toDiagnostic(files.root));
  }
}

/** Leaves out a failure to run that a type error already explains. */
export function combineDiagnostics(typeErrors: readonly Diagnostic[], ran: readonly Diagnostic[]): Diagnostic[] {
  const explains = (known: Diagnostic, { code, file, line }: Diagnostic): boolean =>
    code === 'bad-import' || (known.file === file && (known.line === line || known.code === 'syntax-error'));
  const unexplained = ran.filter((problem) => !typeErrors.some((known) => explains(known, problem)));
  return sortDiagnostics([...typeErrors, ...unexplained]);
}
