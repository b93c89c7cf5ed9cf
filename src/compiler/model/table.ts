import * as z from 'zod';
import { label, link, prose } from '../checks/args.js';
import type { Scope } from '../checks/scope.js';
import { NOW } from '../checks/time.js';
import type { ExtensionData, TableData } from '../dsl/definitions.js';
import { qualified } from '../../shared/sql/fragment.js';
import { readColumns } from './columns.js';
import { TABLE_DEFAULTS } from './config.js';
import { placeOf, type Context } from './context.js';
import { chooseEngine } from './engine.js';
import { extendedOptions, Overrides } from './extensions.js';
import type { Table } from './model.js';
import { readOptions, shapeOf } from './option.js';
import type { Policies } from './policies.js';
import { RULE_OPTIONS } from './rule-options.js';
import { enabledRules, readRules, rulesByKey, rulesOnColumns } from './rules.js';
import { stewardsSchema } from './stewards.js';
import { TABLE_OPTIONS } from './table-options.js';

const TABLE = z.strictObject({
  description: prose.optional(),
  ...TABLE_DEFAULTS,
  ...shapeOf(TABLE_OPTIONS, 'table'),
  ...shapeOf(RULE_OPTIONS, 'table'),
  enabled: z.boolean().optional(),
  // These two are read with each rule that takes them.
  where: z.unknown().optional(),
  window: z.unknown().optional(),
  consumers: z
    .array(
      z.strictObject({
        name: label,
        kind: label.default('dashboard'),
        url: link.optional(),
        owner: stewardsSchema.optional(),
      }),
    )
    .default([]),
});

export function scopeOf(table: string, columns: Scope['columns'], { config }: Context): Scope {
  return { table, from: qualified(table), now: NOW, timeZone: config.settings.timeZone, columns };
}

/** What other definitions add to tables. */
export interface Additions {
  /** By the table's canonical name. */
  readonly extensions: ReadonlyMap<string, readonly ExtensionData[]>;
  readonly policies: Policies;
}

/** The table as far as it is sound. Its faults are reported. */
export function readTable(data: TableData, additions: Additions, context: Context): Table | undefined {
  const { config, defaults, problems } = context;
  const { at } = data;
  const defined = problems.parseLeniently(TABLE, data.options, at, 'the table');
  const name = problems.attempt(at, () => context.objectName(data.name));
  if (name === undefined || defined === undefined) return undefined;
  const extensions = additions.extensions.get(name) ?? [];
  const parse = (each: ExtensionData): typeof defined | undefined =>
    problems.parseLeniently(TABLE, each.options, each.at, 'the extension');
  const options = extendedOptions(defined, extensions, parse, problems);
  const overrides = new Overrides(extensions, problems);
  const faults = problems.count;

  const declarations = readColumns(data, name, context);
  const columns = declarations.map(({ column }) => column);
  const scope = scopeOf(name, columns, context);
  const narrowing = { where: options.where, window: options.window };
  const setting = { scope, table: options, enabled: options.enabled, narrowing };
  const inherited = [
    ...rulesOnColumns(declarations),
    ...rulesByKey(data.rules, at, context),
    ...additions.policies.rulesFor({ data, tags: options.tags ?? [], columns: declarations, overrides }),
  ];
  const read = readRules(inherited, setting, context, overrides);
  // A faulty rule has no name, and would look as if nobody had written it.
  if (problems.count === faults) overrides.reportUntaken(data.name);
  const added = extensions.flatMap((each) => rulesByKey(each.rules, each.at, context));
  const rules = enabledRules([...read, ...readRules(added, setting, context)], data.name, context);
  const values = readOptions(TABLE_OPTIONS, { table: options, config: defaults }, placeOf(scope, at, context));

  // An alert's DMFs read every row each time, and it has no timeout.
  const forScan = (['incremental', 'timeout'] as const).find((option) => values[option] !== undefined);
  if (forScan !== undefined && options.engine === 'dmf') {
    const message = `${forScan} needs the scan engine, and the table asks for dmf.`;
    problems.report(at, 'needs-scan', message, `Remove engine: 'dmf' or ${forScan}.`);
  }
  const wish = {
    engine: options.engine ?? (forScan === undefined ? config.settings.engine : 'scan'),
    by: options.engine !== undefined ? 'the table' : forScan === undefined ? 'the config' : `\`${forScan}\``,
    hasNativeSchedule: values.nativeSchedule !== undefined,
    at,
  };
  const own = options.steward === undefined ? config.settings.stewards : context.stewards.resolve(options.steward, at);
  const consumers = options.consumers.map(({ owner = [], ...rest }) => ({
    ...rest,
    owners: context.stewards.resolve(owner, at),
  }));
  return {
    name,
    written: data.name,
    description: options.description,
    columns,
    ...chooseEngine(rules, wish, problems),
    schedule: context.schedule(options.schedule ?? defaults.schedule),
    ownSchedule: options.schedule !== undefined,
    stewards: [
      ...new Set([...own, ...rules.flatMap(({ stewards }) => stewards), ...consumers.flatMap(({ owners }) => owners)]),
    ],
    defaultStewards: own.map((steward) => steward.name),
    ...values,
    consumers: consumers.map((consumer) => ({ ...consumer, owners: consumer.owners.map((owner) => owner.name) })),
    at,
  };
}
