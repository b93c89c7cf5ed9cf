import { USUAL_EXPECTATION, type RuleSpec, type TableSpec } from '../../shared/contract/stored.js';
import { describeSetting, whyNotIncremental } from '../model/incremental.js';
import type { Config, Rule, Table } from '../model/model.js';
import { storedOptions } from '../model/option.js';
import { RULE_OPTIONS } from '../model/rule-options.js';
import { TABLE_OPTIONS } from '../model/table-options.js';
import { driverKind, scanRoot } from './check-graphs.js';
import { alertName, customDmfPrefix, inHome, shortHash, slug } from './naming.js';
import type { CustomDmfPlan, Driver, RulePlan, TablePlan } from './plan.js';
import { describeSchedule, frequencyOf, scheduleClause } from './schedule.js';

function nonEmpty<T>(items: readonly T[]): readonly T[] | undefined {
  return items.length === 0 ? undefined : items;
}

/** A DMF's body cannot be altered, so a new definition gets a new name. */
function customDmf({ name, native }: Rule, table: Table, config: Config): CustomDmfPlan | undefined {
  if (native?.kind !== 'custom') return undefined;
  const { signature, body, returns } = native;
  const hash = shortHash(JSON.stringify([name, signature.text, body.text]));
  return {
    name: inHome(config, `${customDmfPrefix(table.name)}${slug(name)}_${hash}`),
    rule: name,
    signature,
    body,
    returns,
  };
}

/** Only what `nativeOf` cannot tell from the rule. */
function storedNative({ native, uses }: Rule, custom: CustomDmfPlan | undefined): RuleSpec['native'] {
  if (native === undefined) return undefined;
  const { dmf, columns, second } =
    native.kind === 'existing' ? native.association : { dmf: String(custom?.name), columns: native.columns };
  return {
    dmf,
    columns: JSON.stringify(columns) === JSON.stringify(uses) ? undefined : columns,
    second,
    expectation: native.expectation === USUAL_EXPECTATION ? undefined : native.expectation,
    verdict: (native.kind === 'custom' && native.returns === 'verdict') || undefined,
  };
}

function planRule(rule: Rule, custom: CustomDmfPlan | undefined, table: Table): RulePlan {
  const { name, severity, meaning, description, policy, fingerprint, measure } = rule;
  const types = { ...rule.types, ...(rule.native?.kind === 'custom' && rule.native.types) };
  const spec = {
    criteria: rule.criteria,
    ...measure.spec,
    unit: rule.unit,
    columns: rule.columns,
    stewards: rule.stewards,
    ...storedOptions(RULE_OPTIONS, rule),
    uses: nonEmpty(rule.uses),
    types: Object.keys(types).length === 0 ? undefined : types,
    reads: nonEmpty(rule.reads),
    volatile: rule.volatile || undefined,
    windows: nonEmpty(rule.windows),
    incremental: (table.incremental !== undefined && whyNotIncremental(rule) === undefined) || undefined,
    native: storedNative(rule, custom),
  };
  return { name, kind: rule.check, severity, meaning, description, policy, fingerprint, ...measure, spec };
}

/** A rule about the column list reads no rows at all. */
function describeIncremental({ incremental, rules }: Table): string[] | undefined {
  if (incremental === undefined) return undefined;
  const others = rules.flatMap((rule) => {
    const reason = rule.columns === undefined ? whyNotIncremental(rule) : undefined;
    return reason === undefined ? [] : [`${rule.name} reads all that it needs, because ${reason}`];
  });
  return [`new rows ${describeSetting(incremental)}`, ...others];
}

function driverOf(table: Table, config: Config): Driver | undefined {
  const { name, schedule } = table;
  if (schedule.kind === 'manual' || driverKind(table) === 'none') return undefined;
  if (driverKind(table) === 'graph') return { kind: 'graph', name: inHome(config, scanRoot(schedule, table)) };
  return {
    kind: 'alert',
    name: inHome(config, alertName(name)),
    schedule: scheduleClause(schedule),
    warehouse: table.warehouse ?? config.warehouse,
  };
}

/** A table without rules is still worth a row if that tells the runtime something about other results for it. */
export function isDeployed(table: Table, { settings }: Config): boolean {
  const ownStewards = table.defaultStewards.join('\n') !== settings.stewards.map(({ name }) => name).join('\n');
  const lists = [table.rules, table.consumers, table.criticalColumns, table.madeFrom, table.sources ?? []];
  return (
    lists.some((list) => list.length > 0) ||
    ownStewards ||
    table.showValues !== (settings.showValues ?? false) ||
    table.profile !== undefined
  );
}

export function planTable(table: Table, config: Config): TablePlan {
  const customs = table.rules.map((rule) => customDmf(rule, table, config));
  const customDmfs = customs.filter((dmf) => dmf !== undefined);
  const rules = table.rules.map((rule, index) => planRule(rule, customs[index], table));
  const spec: TableSpec = {
    stewards: table.stewards,
    defaultStewards: table.defaultStewards,
    everySeconds: table.schedule.kind === 'manual' ? undefined : frequencyOf(table.schedule).longestGapSeconds,
    customDmfs: nonEmpty(customDmfs.map(({ name }) => name)),
    ...storedOptions(TABLE_OPTIONS, table),
    consumers: nonEmpty(table.consumers),
    sources: table.sources,
  };
  return {
    name: table.name,
    description: table.description,
    ...(table.rules.length === 0
      ? { engine: 'scan', reason: 'it has no rules' }
      : { engine: table.engine, reason: table.engineReason }),
    schedule: describeSchedule(table.schedule),
    driver: driverOf(table, config),
    attachments: rules.flatMap(({ name, spec: { native } }) => (native ? [{ rule: name, dmf: native.dmf }] : [])),
    warehouse: table.warehouse,
    gatedBy: table.gatedBy,
    incremental: describeIncremental(table),
    spec,
    rules,
    customDmfs,
  };
}
