import { resolve } from 'node:path';
import { buildProject } from '../compiler/build-project.js';
import type { Files } from '../compiler/compile/options.js';
import { formatDiagnostic } from '../compiler/model/diagnostic.js';
import { SnowflakeError, type Message, type Result, type Sandbox, type Value } from '../sandbox/index.js';
import { deploy, DeployError, describeError, type Build } from './deploy.js';
import { createFunctions, readFunctions, type Scripts } from './functions.js';
import { InputError } from './input-error.js';
import type { Step } from './script.js';

export interface StepResult {
  readonly sql: string;
  readonly columns: readonly string[];
  readonly rows: readonly Value[][];
  readonly error: string | null;
  /** All that the step ran, nested ones too. */
  readonly statements: number;
  readonly messages: readonly Message[];
}

/** A step that failed for a reason other than one statement of its own. */
class StepError extends Error {}

/** Runs a script's steps in one sandbox. A step that fails is reported, and the next one runs. */
export class Rehearsal {
  /** `deployed` and `functions` are what `!deploy` replaces, and `prepare` readies the account for the next build. */
  constructor(
    private readonly sandbox: Sandbox,
    private deployed: Files,
    private functions: Scripts,
    private readonly prepare: (build: Build) => void,
    private readonly env?: string,
  ) {}

  async run(step: Step): Promise<StepResult> {
    const { counters, outbox } = this.sandbox;
    const before = { statements: counters.statements, messages: outbox.length };
    let result: Result | undefined;
    let error: string | null = null;
    try {
      result = await this.perform(step);
    } catch (thrown) {
      error = explain(thrown);
    }
    return {
      sql: step.text,
      columns: result?.columns.map((column) => column.name) ?? [],
      rows: result?.rows ?? [],
      error,
      statements: counters.statements - before.statements,
      messages: outbox.slice(before.messages),
    };
  }

  private async perform(step: Step): Promise<Result | undefined> {
    switch (step.kind) {
      case 'sql':
        return this.sandbox.execute(step.text);
      case 'advance':
        this.sandbox.advance(step.milliseconds);
        return undefined;
      case 'source':
        return this.source(step.steps);
      case 'deploy':
        await this.redeploy(step.folder);
        return undefined;
    }
  }

  /** Stops at the first failure, as a deployer would. */
  private async source(steps: readonly Step[]): Promise<Result | undefined> {
    let last: Result | undefined;
    for (const step of steps) {
      try {
        last = await this.perform(step);
      } catch (error) {
        throw new StepError(`${explain(error)} (${step.file}:${step.line})`);
      }
    }
    return last;
  }

  private async redeploy(folder: string): Promise<void> {
    const build = await buildProject(resolve(folder), { previous: this.deployed, env: this.env });
    if (build.kind === 'refused') throw new StepError(build.diagnostics.map(formatDiagnostic).join('\n'));
    const functions = readFunctions(folder);
    createFunctions(this.sandbox, build.model, functions, this.functions);
    this.functions = functions;
    this.prepare(build);
    this.deployed = build.files;
    deploy(this.sandbox, build.files);
  }
}

function explain(error: unknown): string {
  if (error instanceof SnowflakeError) return describeError(error);
  if (error instanceof DeployError || error instanceof StepError) return error.message;
  if (error instanceof InputError) return error.diagnostics.map(formatDiagnostic).join('\n');
  throw error;
}
