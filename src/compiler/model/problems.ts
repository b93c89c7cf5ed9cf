import { relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as z from 'zod';
import { refusalsOf } from '../checks/issues.js';
import { Refusal } from '../checks/refusal.js';
import type { Position } from '../dsl/position.js';
import { sortDiagnostics, type Diagnostic } from './diagnostic.js';

/** Gathers everything that is wrong with a project, so that one run reports it all. */
export class Problems {
  private readonly found: Diagnostic[] = [];
  private lead = '';

  constructor(private readonly root: string) {}

  get diagnostics(): Diagnostic[] {
    return sortDiagnostics(this.found);
  }

  get count(): number {
    return this.found.length;
  }

  /** A position as a message names it. */
  place(at: Position): string {
    return `${this.fileOf(at)}:${at.line}`;
  }

  report(at: Position, code: string, message: string, fix: string): void {
    this.found.push({
      ...at,
      file: this.fileOf(at),
      code,
      message: (this.lead + message).replace(/\s*[\r\n]\s*/g, ' '),
      fix,
    });
  }

  /** Starts each message that `work` reports with `lead`, where its position alone would not say enough. */
  leading<Result>(lead: string, work: () => Result): Result {
    this.lead = lead;
    try {
      return work();
    } finally {
      this.lead = '';
    }
  }

  /** The result of `work`, or undefined once the Refusal that it threw is reported. */
  attempt<Result>(at: Position, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.report(at, error.code, error.message, error.fix);
      return undefined;
    }
  }

  /** The parsed options, or undefined once all their faults are reported. `subject` is like `the config`. */
  parse<Value>(schema: z.ZodType<Value>, given: unknown, at: Position, subject: string): Value | undefined {
    const parsed = schema.safeParse(given, { reportInput: true });
    if (parsed.success) return parsed.data;
    for (const { code, message, fix } of refusalsOf(parsed.error, schema, subject)) this.report(at, code, message, fix);
    return undefined;
  }

  /** The same, but it goes on without the faulty options, so that what depends on the others is still checked. */
  parseLeniently<Value>(schema: z.ZodType<Value>, given: object, at: Position, subject: string): Value | undefined {
    const whole = this.parse(schema, given, at, subject);
    if (whole !== undefined) return whole;
    const issues = schema.safeParse(given).error?.issues ?? [];
    const faulty = issues.flatMap((issue) => issue.path[0] ?? ('keys' in issue ? issue.keys : []));
    return schema.safeParse(Object.fromEntries(Object.entries(given).filter(([key]) => !faulty.includes(key)))).data;
  }

  private fileOf({ file }: Position): string {
    const path = file.startsWith('file:') ? fileURLToPath(file) : resolve(this.root, file);
    return relative(this.root, path).replaceAll(sep, '/');
  }
}
