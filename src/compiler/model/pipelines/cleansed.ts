// One cleansed table by itself. `refreshing.ts` judges them together.
import * as z from 'zod';
import { exactName, readAs, secondsOf } from '../../checks/args.js';
import { refuse } from '../../checks/refusal.js';
import { labelOf } from '../../checks/scope.js';
import type { NameData, TableData } from '../../dsl/definitions.js';
import type { CleansingData } from '../../dsl/pipelines/data.js';
import { columnName, readColumns } from '../columns.js';
import type { Context } from '../context.js';
import { readFragment } from '../fragment.js';
import { scopeOf } from '../table.js';
import { FAILED_RULES, type Cleansed, type Lookup, type Refresh } from './model.js';
import { anyTable, fragment } from './operands.js';
import { readQuarantineRules, unsteadyIn } from './quarantine.js';

const MIN_LAG_SECONDS = 60;

const refresh = readAs<Refresh>(
  'bad-refresh',
  "Write { lag: '10 minutes' }, with 1 minute or more, or 'downstream', or 'pipeline'.",
  (given) => {
    if (given === 'downstream' || given === 'pipeline') return { kind: given };
    const seconds = secondsOf(z.strictObject({ lag: z.string() }).safeParse(given).data?.lag ?? '') ?? 0;
    return seconds >= MIN_LAG_SECONDS ? { kind: 'lag', seconds } : undefined;
  },
);

const names = z.array(exactName).min(1);
const pairs = z.record(z.string(), exactName);

const CLEANSING = z.strictObject({
  from: anyTable,
  refresh,
  refreshMode: z.enum(['auto', 'incremental', 'full']).default('auto'),
  warehouse: exactName.optional(),
  set: z.record(z.string(), fragment).default({}),
  latest: z.strictObject({ per: names, by: names }).optional(),
  lookup: z.array(z.strictObject({ table: anyTable, on: pairs, take: z.union([names, pairs]) })).default([]),
  quarantine: z.strictObject({ into: z.string(), unless: z.looseObject({}) }).optional(),
  exclude: z.array(exactName).default([]),
});

type Written = z.output<typeof CLEANSING>;

/** The declared columns that the rows have at one stage. Its methods throw a Refusal. */
class Stage {
  private readonly names: Set<string>;

  constructor(private readonly table: TableData | NameData) {
    this.names = new Set(Object.keys('columns' in table ? table.columns : {}).map(columnName));
  }

  has(name: string): boolean {
    return this.names.has(name);
  }

  require(name: string, option: string): string {
    if (this.has(name)) return name;
    const message = `\`${option}\` names ${labelOf({ name })}, which ${this.table.name} does not declare.`;
    return refuse('unknown-column', message, "Add it to that table's `columns`, or correct the name.");
  }

  add(name: string, fix: string): string {
    if (this.has(name)) refuse('duplicate-column', `The cleansed table has ${labelOf({ name })} twice.`, fix);
    this.names.add(name);
    return name;
  }
}

function readLookup({ table, on, take }: Written['lookup'][number], stage: Stage, context: Context): Lookup {
  const other = new Stage(table);
  const paired = (given: Readonly<Record<string, string>>): Lookup['on'] =>
    Object.entries(given).map(([own, theirs]) => ({ own: columnName(own), theirs }));
  const [matches, taken] = [paired(on), Array.isArray(take) ? take.map((own) => ({ own, theirs: own })) : paired(take)];
  if (matches.length === 0 || taken.length === 0) {
    refuse('bad-option', `The lookup in ${table.name} has an empty \`on\` or \`take\`.`, 'Give each a column.');
  }
  for (const { own } of matches) stage.require(own, 'on');
  for (const { theirs } of [...matches, ...taken]) other.require(theirs, 'lookup');
  for (const { own } of taken) stage.add(own, "Take it under another name: take: { NEW_NAME: 'THEIR_NAME' }.");
  return { table: context.objectName(table.name), on: matches, take: taken };
}

type Stages = Pick<Cleansed, 'source' | 'set' | 'latest' | 'lookups' | 'exclude' | 'reads' | 'notIncremental'>;

function readStages(written: Written, context: Context): Stages {
  const source = context.objectName(written.from.name);
  const stage = new Stage(written.from);
  const assigned = new Stage({ kind: 'tableName', name: source, at: written.from.at });
  const mentioned: string[] = [];
  let notIncremental: string | undefined;
  const set = Object.entries(written.set).map(([key, given]) => {
    const column = assigned.add(columnName(key), 'Set it once.');
    const { sql: value, columns, tables, hasSelect } = readFragment(given, context);
    const foreign = hasSelect ? undefined : columns.find(({ table }) => table !== source);
    if (foreign !== undefined) {
      refuse('wrong-table', `${labelOf(foreign)} is a column of ${foreign.table}, not of ${source}.`, 'Use `lookup`.');
    }
    mentioned.push(...tables);
    notIncremental ??= hasSelect ? 'a SELECT' : unsteadyIn(value);
    return { column, value, isNew: !stage.has(column) };
  });
  for (const { column, isNew } of set) if (isNew) stage.add(column, 'Set it once.');
  const { latest } = written;
  for (const name of [...(latest?.per ?? []), ...(latest?.by ?? [])]) stage.require(name, 'latest');
  const lookups = written.lookup.map((lookup) => readLookup(lookup, stage, context));
  const exclude = [...new Set(written.exclude)].map((name) => stage.require(name, 'exclude'));
  if (written.quarantine !== undefined)
    stage.add(FAILED_RULES, 'The quarantine adds it, so exclude it in a table before.');
  const reads = [...new Set([source, ...lookups.map(({ table }) => table), ...mentioned])];
  return { source, set, latest, lookups, exclude, reads, notIncremental };
}

/** How the table is made, or undefined once its faults are reported. */
export function readCleansed(
  data: TableData,
  { options, enriched }: CleansingData,
  context: Context,
): Cleansed | undefined {
  const { problems } = context;
  const { at } = data;
  const written = problems.parse(CLEANSING, options, at, 'the cleansed table');
  const name = problems.attempt(at, () => context.objectName(data.name));
  if (written === undefined || name === undefined) return undefined;
  const warehouse = written.warehouse ?? context.config.warehouse;
  if (warehouse === undefined) {
    const fix = 'Give it `warehouse`, or give the config one.';
    problems.report(at, 'no-warehouse', `${name} is a dynamic table, which cannot be serverless.`, fix);
  }
  const stages = problems.attempt(at, () => readStages(written, context));
  const quarantine = problems.attempt(at, () => {
    if (written.quarantine === undefined) return undefined;
    const columns = readColumns({ declared: enriched, at }, name, context).map(({ column }) => column);
    const rules = readQuarantineRules(written.quarantine.unless, scopeOf(name, columns, context), at, context);
    return { into: context.objectName(written.quarantine.into), rules };
  });
  if (stages === undefined || warehouse === undefined) return undefined;
  return { name, ...stages, quarantine, refresh: written.refresh, refreshMode: written.refreshMode, warehouse, at };
}
