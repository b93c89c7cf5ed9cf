// The steps of one pipeline, and the graph that they make.
import * as z from 'zod';
import { exactName, label, oneOrMany, prose, readAs } from '../../checks/args.js';
import { refuse } from '../../checks/refusal.js';
import { FINALLY_STEP, START_STEP } from '../../../shared/contract/pipeline.js';
import { isKind, type FragmentData } from '../../dsl/definitions.js';
import type { PipelineData, StepData } from '../../dsl/pipelines/data.js';
import type { Position } from '../../dsl/position.js';
import { qualified, sql } from '../../../shared/sql/fragment.js';
import type { Context } from '../context.js';
import { readFragment } from '../fragment.js';
import { severity } from '../stewards.js';
import type { PipelineStep } from './model.js';
import { fragment, someTables, timeout } from './operands.js';
import { inOrder } from './order.js';
import { readStaging, STAGING } from './staging.js';

/** Snowflake's limits. The root and the finalizer are tasks too. */
const MAX_STEPS = 1000 - 2;
const MAX_NEIGHBOURS = 100;

const parent = readAs<StepData | string>('unknown-step', 'Give a step, or its name.', (given) =>
  typeof given === 'string' || isKind(given, 'step') ? (given as StepData | string) : undefined,
);

const COMMON = {
  name: label,
  after: oneOrMany(parent).default([]),
  description: prose.optional(),
  warehouse: exactName.optional(),
  timeout: timeout.optional(),
};

const STEPS = {
  sql: z.strictObject({ statement: fragment, ...COMMON }),
  call: z.strictObject({ procedure: z.string(), args: z.array(z.unknown()).default([]), ...COMMON }),
  refresh: z.strictObject({ tables: someTables, ...COMMON }),
  gate: z.strictObject({ tables: someTables, blockOn: severity.default('error'), ...STAGING, ...COMMON }),
};

type Written = z.output<(typeof STEPS)[keyof typeof STEPS]>;

/** What a pipeline gives its steps. */
export type StepDefaults = Pick<PipelineStep, 'warehouse' | 'timeoutSeconds'>;

function actionOf(written: Written, at: Position, context: Context): Pick<PipelineStep, 'action' | 'tables'> {
  if ('statement' in written) {
    const read = readFragment(written.statement, context, { script: true });
    return { action: { kind: 'sql', statement: read.sql }, tables: [...new Set(read.tables)] };
  }
  if ('procedure' in written) {
    const list: FragmentData = { kind: 'fragment', strings: ['', ''], values: [written.args], at };
    const args = written.args.length === 0 ? [] : [readFragment(list, context).sql];
    const statement = sql`CALL ${qualified(context.objectName(written.procedure))}(${args})`;
    return { action: { kind: 'call', statement }, tables: [] };
  }
  const tables = [...new Set(written.tables.map(({ name }) => context.objectName(name)))];
  if (!('blockOn' in written)) return { action: { kind: 'refresh' }, tables };
  return { action: { kind: 'gate', blockOn: written.blockOn, staging: readStaging(written, tables, context) }, tables };
}

function parentName(given: StepData | string, { steps }: PipelineData): string {
  const found = steps.find((step) => step === given || step.args.name === given);
  if (found !== undefined) return String(found.args.name);
  const name = typeof given === 'string' ? given : String(given.args.name);
  return refuse(
    'unknown-step',
    `\`after\` names ${name}, which is no step of this pipeline.`,
    'Give one of its own steps.',
  );
}

function readStep(data: StepData, pipeline: PipelineData, defaults: StepDefaults, context: Context): PipelineStep[] {
  const { at } = data;
  const written = context.problems.parse<Written>(STEPS[data.action], data.args, at, `the ${data.action} step`);
  if (written === undefined) return [];
  const step = context.problems.attempt(at, () => ({
    name: written.name,
    description: written.description,
    ...actionOf(written, at, context),
    after: [...new Set(written.after.map((each) => parentName(each, pipeline)))],
    warehouse: written.warehouse ?? defaults.warehouse,
    timeoutSeconds: written.timeout ?? defaults.timeoutSeconds,
    at,
  }));
  return step === undefined ? [] : [step];
}

/** Task names are in upper case, so letter case cannot tell two steps apart. */
function checkNames(steps: readonly PipelineStep[], { problems }: Context): void {
  const taken = new Map([START_STEP, FINALLY_STEP].map((name) => [name.toUpperCase(), 'every pipeline has one']));
  for (const { name, at } of steps) {
    const other = taken.get(name.toUpperCase());
    if (other === undefined) taken.set(name.toUpperCase(), `see ${problems.place(at)}`);
    else problems.report(at, 'duplicate-step', `Another step is named ${name}: ${other}.`, 'Rename this one.');
  }
}

function checkNeighbours(steps: readonly PipelineStep[], pipelineAt: Position, { problems }: Context): void {
  const children = new Map<string, number>();
  for (const name of steps.flatMap(({ after }) => (after.length === 0 ? [START_STEP] : after))) {
    children.set(name, (children.get(name) ?? 0) + 1);
  }
  for (const { name, after, at } of [{ name: START_STEP, after: [], at: pipelineAt }, ...steps]) {
    for (const [count, what] of [
      [after.length, 'parents'],
      [children.get(name) ?? 0, 'children'],
    ] as const) {
      if (count <= MAX_NEIGHBOURS) continue;
      const message = `The step ${name} has ${count} ${what}, and Snowflake allows ${MAX_NEIGHBOURS}.`;
      problems.report(at, 'too-large', message, 'Put steps in between, each with a share of them.');
    }
  }
}

/** The sound steps, parents before their children. Faults are reported. */
export function readSteps(pipeline: PipelineData, defaults: StepDefaults, context: Context): PipelineStep[] {
  const { problems } = context;
  const count = pipeline.steps.length;
  if (count === 0) {
    problems.report(
      pipeline.at,
      'no-steps',
      'The pipeline has no step.',
      "Write steps: (s) => { s.sql('name', ...); }.",
    );
  }
  if (count > MAX_STEPS) {
    const message = `With its start and finalizer the pipeline has ${count + 2} tasks, and Snowflake allows ${MAX_STEPS + 2}.`;
    problems.report(pipeline.at, 'too-large', message, 'Split it, or put several statements into one step.');
    return [];
  }
  const steps = pipeline.steps.flatMap((step) => readStep(step, pipeline, defaults, context));
  checkNames(steps, context);
  checkNeighbours(steps, pipeline.at, context);
  const order = inOrder(steps, ({ after }) => after);
  if ('ordered' in order) return order.ordered;
  problems.report(
    order.from.at,
    'cycle',
    `The steps wait for each other: ${order.cycle.join(' after ')}.`,
    'Remove one `after`.',
  );
  return steps;
}
