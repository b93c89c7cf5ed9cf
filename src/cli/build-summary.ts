import type { Change } from '../compiler/output/changes.js';
import { costAssumptions, costSentences, type Cost } from '../compiler/plan/cost.js';
import { describeWatched } from '../compiler/plan/monitors.js';
import type { Plan } from '../compiler/plan/plan.js';
import { describeSchedule } from '../compiler/plan/schedule.js';
import { counted } from '../compiler/plan/wording.js';
import { paint } from './print.js';

const MAX_LISTED = 10;

/** Each table that has rules, with its engine and the reason for it, then each monitor and pipeline. */
export function describeTables(plan: Plan): string {
  const tables = plan.tables.filter(({ rules }) => rules.length > 0);
  const lines = [
    ...tables.map(({ name, rules, schedule, driver, gatedBy, engine, reason, incremental = [] }) => {
      const reads = incremental.map((line, at) => `  ${at === 0 ? 'reads ' : ''}${line}\n`).join('');
      const when = driver === undefined && gatedBy !== undefined ? `at the gate of ${gatedBy.join(', ')}` : schedule;
      return `${paint('bold', name)}: ${counted(rules.length, 'rule')}, ${when}\n  engine ${engine}, because ${reason}\n${reads}\n`;
    }),
    ...plan.monitors.map(
      (monitor) =>
        `${paint('bold', describeWatched(monitor))}: a monitor of volume, freshness and columns, ${describeSchedule(monitor.schedule)}\n\n`,
    ),
    ...plan.pipelines.map(
      ({ name, spec, schedule }) =>
        `${paint('bold', name)}: a pipeline of ${counted(spec.steps.length, 'step')}, run ${schedule}\n\n`,
    ),
  ];
  const rules = tables.reduce((sum, table) => sum + table.rules.length, 0);
  const monitors = plan.monitors.length === 0 ? '' : `, and ${counted(plan.monitors.length, 'monitor')}`;
  return `${lines.join('')}Built ${counted(rules, 'rule')} on ${counted(tables.length, 'table')}${monitors}.`;
}

/** No error, since DQ_STEWARDS may name someone. But a first project, or an imported one, easily has nobody. */
export function describeUnheard({ tables, monitors, settings }: Plan): string | undefined {
  const unheard = tables.filter(
    ({ spec, rules }) => spec.defaultStewards.length === 0 && rules.some((rule) => rule.spec.stewards === undefined),
  );
  const unowned = monitors.find(({ stewards = settings.stewards }) => stewards.length === 0);
  const [first = unowned] = unheard;
  if (first === undefined || settings.notify === 'none') return undefined;
  const others = unheard.length > 1 ? ` and ${counted(unheard.length - 1, 'other table')}` : '';
  return `Rules on ${first.name}${others} have no steward. Set \`steward\` in the config, unless DQ_STEWARDS names one.`;
}

export function describeCost(cost: Cost): string {
  return [...costSentences(cost), ...costAssumptions(cost)].join('\n');
}

/** Counts the changes, and names the files if they are few. */
export function describeChanges(lead: string, changes: readonly Change[]): string {
  const counts = (['added', 'changed', 'removed'] as const)
    .map((kind) => ({ kind, count: changes.filter((change) => change.kind === kind).length }))
    .filter(({ count }) => count > 0)
    .map(({ kind, count }) => `${counted(count, 'file')} ${kind}`);
  const listed = changes.length > MAX_LISTED ? [] : changes.map(({ kind, path }) => `  ${kind} ${path}`);
  return [`${lead} ${counts.join(', ')}.`, ...listed].join('\n');
}
