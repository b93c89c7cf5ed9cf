import * as z from 'zod';
import { exactName, label, NAME_FIX, readText, secondsOf, timeZone } from '../checks/args.js';
import { refuse, shown } from '../checks/refusal.js';
import type { ConfigData } from '../dsl/definitions.js';
import { canonicalName, completeName, parseName } from '../../shared/sql/names.js';
import type { Context } from './context.js';
import type { Config } from './model.js';
import { shapeOf } from './option.js';
import type { Problems } from './problems.js';
import { RULE_OPTIONS } from './rule-options.js';
import { inZone, type Schedule, scheduleSchema, type WrittenSchedule } from './schedule.js';
import { Stewards, stewardsSchema } from './stewards.js';
import { TABLE_OPTIONS, taskTimeout } from './table-options.js';
import { SchemaMap } from './schema-map.js';
import { schemaOf } from '../../shared/sql/staging.js';

const DAY = 86_400;

/** What the config sets for all tables, and a table for itself. */
export const TABLE_DEFAULTS = {
  steward: stewardsSchema.optional(),
  schedule: scheduleSchema.optional(),
  engine: z.enum(['auto', 'dmf', 'scan']).optional(),
};

/** Every rule would run with an administrator's rights, and a runner's objects would become the project's. */
const inheritedRole = readText(
  'bad-role',
  'Name a role that only reads your tables: not a system role, nor the role of stewards or runners.',
  (text) => {
    const name = exactName.safeParse(text).data;
    return /^(?:(?:ACCOUNT|ORG|SECURITY|SYS|USER)ADMIN|PUBLIC|SNOWSTEWARD(?:_STEWARD|_RUNNER)?)$/.test(name ?? '')
      ? undefined
      : name;
  },
);

const ACCOUNT = {
  name: readText('bad-name', 'Use up to 100 letters and digits, with one _, - or . between words.', (text) =>
    text.length <= 100 && /^[A-Za-z0-9]+(?:[_.-][A-Za-z0-9]+)*$/.test(text) ? text : undefined,
  ).optional(),
  home: readText('bad-name', 'Write SCHEMA or DB.SCHEMA.', (text) =>
    (parseName(text)?.length ?? 3) < 3 ? parseName(text) : undefined,
  ).optional(),
  warehouse: exactName.optional(),
  role: exactName.optional(),
  inherit: z.array(inheritedRole).optional(),
  futureGrants: z.boolean().optional(),
  emailIntegration: exactName.optional(),
  operator: stewardsSchema.optional(),
  notify: z.enum(['all', 'none']).optional(),
};

const ENVIRONMENT = z.strictObject({
  databases: z.record(z.string(), exactName),
  schemas: z.record(z.string(), exactName).optional(),
  schedule: TABLE_DEFAULTS.schedule,
  engine: TABLE_DEFAULTS.engine,
  ...ACCOUNT,
});

const CONFIG = z.strictObject({
  database: exactName,
  schema: exactName.default('PUBLIC'),
  ...ACCOUNT,
  ...TABLE_DEFAULTS,
  ...shapeOf(RULE_OPTIONS, 'config'),
  ...shapeOf(TABLE_OPTIONS, 'config'),
  timeZone: timeZone.default('UTC'),
  timeout: taskTimeout.default(3600),
  watchdog: scheduleSchema.optional(),
  suites: z.record(z.string(), z.strictObject({ schedule: scheduleSchema })).default({}),
  keepPasses: readText('bad-duration', "Write whole days, such as '90 days'.", (text) => {
    const days = (secondsOf(text) ?? NaN) / DAY;
    return Number.isInteger(days) ? days : undefined;
  }).optional(),
  budget: z.number().positive().optional(),
  stagingSchemas: z.array(z.string()).optional(),
  leaveOut: z
    .array(z.enum(['handWrittenRules', 'profiles', 'otherTools', 'staging', 'explanations', 'preflight', 'insight']))
    .default([]),
  environments: z.record(z.string(), ENVIRONMENT).default({}),
});

type Environment = z.output<typeof ENVIRONMENT>;

/** Gives a database's name in the environment. It throws a Refusal for one that has none. */
function databaseMapper(env: string | undefined, environment: Environment | undefined): (database: string) => string {
  if (environment === undefined) return (database) => database;
  const mapped = new Map(
    Object.entries(environment.databases).map(([name, to]) => [exactName.safeParse(name).data, to]),
  );
  return (database) =>
    mapped.get(database) ??
    refuse(
      'unmapped-database',
      `The environment ${env} does not say what the database ${canonicalName([database])} is called there.`,
      `Add it to environments.${env}.databases, under its own name if it is shared.`,
    );
}

function checkNames({ environments, suites }: z.output<typeof CONFIG>, { at }: ConfigData, problems: Problems): void {
  for (const name of Object.keys(suites))
    problems.parse(z.object({ suites: label }), { suites: name }, at, 'the config');
  for (const name of Object.keys(environments).filter((each) => !/^[A-Za-z0-9][\w-]*$/.test(each))) {
    problems.report(
      at,
      'bad-name',
      `An environment cannot be named ${shown(name)}.`,
      'Use letters, digits, _ and -, as it names a folder.',
    );
  }
}

/** Faulty options give way to defaults, so that the rules are still checked. */
export function readConfig(data: ConfigData, env: string | undefined, problems: Problems): Context {
  const { at } = data;
  const parsed = problems.parseLeniently(CONFIG, data.options, at, 'the config');
  const base = parsed ?? CONFIG.parse({ database: 'DATABASE' });
  checkNames(base, data, problems);
  const environment = new Map(Object.entries(base.environments)).get(env ?? '');
  if (env !== undefined && environment === undefined && problems.diagnostics.length === 0) {
    const known = Object.keys(base.environments);
    const fix = known.length === 0 ? 'Add it to `environments`.' : `Use one of ${known.join(', ')}.`;
    problems.report(at, 'unknown-environment', `The config has no environment ${shown(env)}.`, fix);
  }
  const given = Object.entries(environment ?? {}).filter(([, value]) => value !== undefined);
  const options = { ...base, ...(Object.fromEntries(given) as Partial<Environment>) };

  const mapDatabase = databaseMapper(env, environment);
  const mapped = (database: string): string => problems.attempt(at, () => mapDatabase(database)) ?? database;
  const database = mapped(base.database);
  const schemas = new SchemaMap(environment?.schemas ?? {});
  const objectName = (written: unknown): string => {
    const [first, schema = '', name = ''] =
      (typeof written === 'string' && completeName(written, [base.database, base.schema])) || [];
    if (first === undefined) refuse('bad-name', `${shown(written)} is not a name of one to three parts.`, NAME_FIX);
    // The config's own database is reported once, at the config.
    return canonicalName([
      first === base.database ? database : mapDatabase(first),
      schemas.nameOf(first, schema),
      name,
    ]);
  };
  const schemaName = (written: string): string =>
    (parseName(written)?.length ?? 3) < 3
      ? schemaOf(objectName(`${written}.T`))
      : refuse('bad-name', `${shown(written)} is not the name of a schema.`, 'Write SCHEMA or DB.SCHEMA.');
  const [homeSchema = 'DQ', homeDatabase] = (options.home ?? []).toReversed();
  // An environment's own `home` is already in its terms.
  const homeIn =
    homeDatabase === undefined ? database : environment?.home === undefined ? mapped(homeDatabase) : homeDatabase;

  const forced = environment?.schedule;
  const manualOnly = forced?.kind === 'manual';
  const schedule = (written: WrittenSchedule): Schedule =>
    inZone(written.kind === 'manual' ? written : (forced ?? written), base.timeZone);
  const watchdog = manualOnly ? forced : base.watchdog;
  const stewards = new Stewards(problems);
  const config: Config = {
    // Two environments must not share a home either.
    name: environment?.name ?? (base.name && [base.name, ...(env?.match(/[A-Za-z0-9]+/g) ?? [])].join('.')),
    database,
    schema: schemas.nameOf(base.database, base.schema),
    home: {
      database: homeIn,
      schema: environment?.home === undefined ? schemas.nameOf(homeDatabase ?? base.database, homeSchema) : homeSchema,
    },
    warehouse: options.warehouse,
    role: options.role ?? 'SNOWSTEWARD',
    inherit: options.inherit ?? [],
    futureGrants: options.futureGrants ?? false,
    timeoutSeconds: base.timeout,
    leaveOut: base.leaveOut,
    watchdog: watchdog && inZone(watchdog, base.timeZone),
    suites: Object.entries(base.suites).map(([name, suite]) => ({ name, schedule: schedule(suite.schedule) })),
    settings: {
      engine: options.engine ?? 'auto',
      emailIntegration: options.emailIntegration && canonicalName([options.emailIntegration]),
      operator: stewards.resolve(options.operator ?? [], at),
      stewards: stewards.resolve(base.steward ?? [], at),
      notify: options.notify ?? 'all',
      timeZone: base.timeZone,
      budget: base.budget,
      stagingSchemas: problems.attempt(at, () => base.stagingSchemas?.map(schemaName)),
      keepPassesDays: base.keepPasses,
      showValues: base.showValues === true || undefined,
    },
    at,
  };
  return {
    config,
    env,
    completion: [base.database, base.schema],
    problems,
    stewards,
    defaults: { ...base, schedule: base.schedule ?? { kind: 'interval', minutes: 60 } },
    manualOnly,
    schedule,
    objectName,
    schemaName,
    schemas,
  };
}
