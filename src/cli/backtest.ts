import type { RulePlan } from '../compiler/plan/plan.js';
import { counted } from '../compiler/plan/wording.js';
import { replay } from '../local/backtest.js';
import { computable, computeCleansed } from '../local/cleansed.js';
import { describeError } from '../local/deploy.js';
import { installRules } from '../local/install-rules.js';
import { alarmsOf, startInWords, titleOf, type Replay } from '../report/replay.js';
import { SnowflakeError } from '../sandbox/index.js';
import type { BacktestPoint } from '../shared/contract/anomaly.js';
import { defineCommand, UsageError, type ExitCode } from './command.js';
import { alignRows, indent, oneLine } from './grid.js';
import { paint, print, printJson } from './print.js';
import { clearProgress, printNote, showProgress } from './progress.js';
import { writePage } from './report-file.js';
import { listOption, startTimeOf, withSandboxOptions, type SandboxArguments } from './sandbox-options.js';
import { buildForSandbox, openWithData, reportingBadInput, showDeploying } from './sandbox-session.js';
import { selectTables } from './select-tables.js';

const ALARMS_SHOWN = 20;

interface BacktestArguments extends SandboxArguments {
  readonly table: string[] | undefined;
  readonly sensitivity: number | undefined;
}

export const command = defineCommand({
  usage: 'backtest',
  describe: 'Show when the anomaly rules would have alarmed, on the history in data files',
  options: (parser) =>
    withSandboxOptions(parser)
      .option('table', listOption('Only this table'))
      .option('sensitivity', {
        describe: "Try this sensitivity in place of each rule's own",
        type: 'number',
        requiresArg: true,
      })
      .check(
        ({ sensitivity = 1 }) => (sensitivity > 0 && sensitivity < Infinity) || '--sensitivity takes a number above 0.',
      ),
  run: (args) => reportingBadInput(() => run(args)),
});

async function run(args: BacktestArguments): Promise<ExitCode> {
  const build = await buildForSandbox(args, 'checks');
  const named = new Set(selectTables(build.model, args.table).map(({ name }) => name));
  const wanted = build.plan.tables
    .filter(({ name }) => named.has(name))
    .flatMap(({ name, rules }) =>
      rules.filter(({ spec }) => spec.series?.periods).map((rule) => ({ table: name, rule })),
    );
  if (wanted.length === 0) {
    throw new UsageError(
      "There is no rule to replay. Write one with periods, such as check.anomaly(check.rowCount(), { by: c.DAY, every: '1 day' }).",
    );
  }
  const cleansed = computable(build.plan, build.data);
  const loaded = new Set([...build.data, ...cleansed].map(({ name }) => name));
  const missing = [...new Set(wanted.map(({ table }) => table))].filter((table) => !loaded.has(table));
  const present = wanted.filter(({ table }) => loaded.has(table));
  if (present.length === 0) {
    throw new UsageError(
      `No table with such a rule has a data file. Put ${missing[0]}.csv or .parquet in ${args.data ?? 'samples/'}, or name another folder with --data.`,
    );
  }
  for (const table of missing) printNote(`${table} has no data file, so its rules are left out.`);

  const sandbox = await openWithData(args, build, build.data);
  computeCleansed(sandbox, build, cleansed);
  installRules(sandbox, build, [], showDeploying);
  const options = { now: startTimeOf(args), sensitivity: args.sensitivity };
  let hasError = false;
  const replays = present.flatMap(({ table, rule }) => {
    showProgress(`Replaying ${rule.name} on ${table}`);
    try {
      const points = replay(sandbox, build.model, { table, rule }, options);
      if (points.length === 0) printNote(`${table} ${rule.name} has no rows in a period that has ended and settled.`);
      return byGroup(table, rule, points, args.sensitivity);
    } catch (error) {
      if (!(error instanceof SnowflakeError)) throw error;
      printNote(`${table} ${rule.name} could not be replayed: ${oneLine(describeError(error))}`);
      hasError = true;
      return [];
    }
  });
  clearProgress();
  if (args.format === 'json') printJson({ points: replays.flatMap(jsonPoints) });
  else replays.forEach(printReplay);
  if (args.report !== undefined) {
    writePage(args.report, 'backtest', replays);
    printNote(`Wrote ${args.report}, with ${counted(replays.length, 'chart')}.`);
  }
  return hasError ? 1 : 0;
}

function byGroup(
  table: string,
  { name, meaning, spec }: RulePlan,
  points: readonly BacktestPoint[],
  tried: number | undefined,
): Replay[] {
  const { seconds = 0, timeZone = 'UTC' } = spec.series?.periods ?? {};
  const sensitivity = tried ?? (spec.criteria.fail.kind === 'band' ? spec.criteria.fail.sensitivity : 0);
  const replays = new Map<string, Replay & { points: BacktestPoint[] }>();
  for (const { group, ...point } of points) {
    const key = JSON.stringify(group ?? []);
    const own = replays.get(key) ?? { table, rule: name, group, meaning, sensitivity, seconds, timeZone, points: [] };
    replays.set(key, own);
    own.points.push(point);
  }
  return [...replays.values()];
}

function jsonPoints({ table, rule, group, points }: Replay): object[] {
  return points.map(({ at, value = null, min = null, max = null, status }) => {
    return { table, rule, group, at: new Date(at).toISOString().slice(0, 19), value, min, max, status };
  });
}

function printReplay(replayed: Replay): void {
  const show = (value: number | undefined): string =>
    value?.toLocaleString(
      'en-US',
      Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 },
    ) ?? 'none';
  const alarms = alarmsOf(replayed);
  const judged = replayed.points.filter(({ status }) => status !== 'SKIPPED').length;
  const summary =
    judged === 0
      ? 'too few periods to learn from'
      : `${counted(alarms.length, 'alarm')} in ${counted(judged, 'period')}, at sensitivity ${replayed.sensitivity}`;
  print(`${paint('bold', oneLine(titleOf(replayed)))}: ${summary}`);
  const rows = alarms
    .slice(-ALARMS_SHOWN)
    .flatMap((alarm) =>
      alarm
        .slice(0, 1)
        .map((first) => [
          startInWords(replayed, first),
          paint(first.warns ? 'yellow' : 'red', show(first.value)),
          first.min === undefined ? 'a value' : `${show(first.min)} to ${show(first.max)}`,
          counted(alarm.length, 'period'),
        ]),
    );
  const heads = [`From (${replayed.timeZone})`, 'Value', 'Expected', 'Lasted'].map((head) => paint('dim', head));
  if (rows.length > 0) print(indent(alignRows([heads, ...rows], [false, true]), 2));
  if (alarms.length > rows.length) print(`  These are the latest ${rows.length}. --format json and --report have all.`);
}
