import * as z from 'zod';
import { exactName, link, prose, readText, secondsOf } from '../../checks/args.js';
import type { PipelineData } from '../../dsl/pipelines/data.js';
import type { Position } from '../../dsl/position.js';
import type { Context } from '../context.js';
import { readFragment } from '../fragment.js';
import { scheduleSchema } from '../schedule.js';
import { stewardsSchema } from '../stewards.js';
import { WAREHOUSE_SIZES, type Pipeline, type Serverless } from './model.js';
import { fragment, someTables, timeout } from './operands.js';
import { readSteps } from './steps.js';

/** The names of its tasks and streams are made from it with a double underscore, and ours start with DQ_. */
const name = readText(
  'bad-name',
  'Write up to 100 letters, digits and single underscores, starting with a letter and not with DQ_.',
  (text) => (/^(?!DQ_)(?=.{1,100}$)[A-Z][A-Z\d]*(?:_[A-Z\d]+)*$/i.test(text) ? text.toUpperCase() : undefined),
);

const targetMinutes = readText('bad-duration', 'Write whole minutes, up to 24 hours.', (text) => {
  const minutes = (secondsOf(text) ?? NaN) / 60;
  return Number.isInteger(minutes) && minutes <= 1440 ? minutes : undefined;
});

const size = z.enum(WAREHOUSE_SIZES).optional();
const SERVERLESS = z.strictObject({ minSize: size, maxSize: size, finishWithin: targetMinutes.optional() });

const PIPELINE = z.strictObject({
  name,
  description: prose.optional(),
  runbook: link.optional(),
  steward: stewardsSchema.optional(),
  schedule: z.unknown().optional(),
  overlap: z.enum(['none', 'steps', 'all']).default('none'),
  retries: z.int().min(0).max(30).default(0),
  warehouse: exactName.optional(),
  serverless: z.preprocess((given) => (given === true ? {} : given), SERVERLESS.optional()).optional(),
  timeout: timeout.optional(),
  finally: fragment.optional(),
});

const START = z.object({
  schedule: scheduleSchema,
  onChange: someTables.optional(),
});

/** `{ onChange, every }` or `{ onChange, cron }` as the two things that it says. */
function splitStart(given: unknown): object {
  if (typeof given !== 'object' || given === null || !('onChange' in given)) return { schedule: given };
  const { onChange, ...rest } = given as Readonly<Record<string, unknown>>;
  const isCron = Object.keys(rest).some((key) => key !== 'every');
  return { onChange: onChange ?? [undefined], schedule: isCron ? rest : (rest.every ?? 'manual') };
}

function readStart(given: unknown, at: Position, context: Context): Pick<Pipeline, 'schedule' | 'onChange'> {
  const { problems, manualOnly } = context;
  const { schedule, onChange = [] } = problems.parse(START, splitStart(given), at, 'the pipeline') ?? {};
  const sources = problems.attempt(at, () => onChange.map((table) => context.objectName(table.name)));
  return {
    schedule: context.schedule(schedule ?? { kind: 'manual' }),
    onChange: manualOnly ? [] : [...new Set(sources)],
  };
}

function readServerless(options: z.output<typeof PIPELINE>, at: Position, { problems }: Context): Serverless {
  if (options.serverless === undefined) return {};
  const { minSize, maxSize, finishWithin } = options.serverless;
  if (options.warehouse !== undefined) {
    problems.report(at, 'bad-option', 'The pipeline has both `warehouse` and `serverless`.', 'Remove one of them.');
  }
  if (WAREHOUSE_SIZES.indexOf(minSize ?? 'XSMALL') > WAREHOUSE_SIZES.indexOf(maxSize ?? 'XXLARGE')) {
    problems.report(at, 'bad-range', `minSize ${minSize} is above maxSize ${maxSize}.`, 'Swap them.');
  }
  return { minSize, maxSize, targetMinutes: finishWithin };
}

/** The pipeline as far as it is sound. Its faults are reported. */
export function readPipeline(data: PipelineData, context: Context): Pipeline | undefined {
  const { config, problems } = context;
  const { at } = data;
  const options = problems.parseLeniently(PIPELINE, data.options, at, 'the pipeline');
  const start = readStart(data.options.schedule, at, context);
  const defaults = {
    warehouse: options?.serverless === undefined ? (options?.warehouse ?? config.warehouse) : undefined,
    timeoutSeconds: options?.timeout ?? config.timeoutSeconds,
  };
  const steps = readSteps(data, defaults, context);
  if (options === undefined) return undefined;
  const { steward, finally: cleanup } = options;
  return {
    name: options.name,
    description: options.description,
    runbook: options.runbook,
    stewards: steward === undefined ? config.settings.stewards : context.stewards.resolve(steward, at),
    ...start,
    overlap: options.overlap,
    retries: options.retries,
    ...defaults,
    serverless: readServerless(options, at, context),
    steps,
    cleanup: cleanup && problems.attempt(cleanup.at, () => readFragment(cleanup, context, { script: true }).sql),
    at,
  };
}
