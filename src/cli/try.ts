import { buildProject } from '../compiler/build-project.js';
import { counted } from '../compiler/plan/wording.js';
import type { Account } from '../connection/account.js';
import { computable, computeCleansed } from '../local/cleansed.js';
import type { TableFile } from '../local/data/find-files.js';
import { nearFiles } from '../local/data/near-files.js';
import { InputError } from '../local/input-error.js';
import { installRules } from '../local/install-rules.js';
import { failingRows, isBlocking, type RuleResult } from '../local/results.js';
import { selectedRules, tryRules, type Selection } from '../local/try-rules.js';
import type { Model, Rule } from '../compiler/model/model.js';
import type { Sandbox } from '../sandbox/index.js';
import { nameParts } from '../shared/sql/names.js';
import { defineCommand, UsageError, type ExitCode } from './command.js';
import { announceScan, connectionOption, withAccount } from './connection.js';
import { oneLine } from './grid.js';
import { printJson } from './print.js';
import { clearProgress, printNote, showProgress } from './progress.js';
import { dataFolderOf, listOption, textOption, withSandboxOptions, type SandboxArguments } from './sandbox-options.js';
import { buildForSandbox, openWithData, reportingBadInput, showDeploying } from './sandbox-session.js';
import { selectTables } from './select-tables.js';
import { arranged, printResults, type Sample } from './try-report.js';

interface TryArguments extends SandboxArguments {
  readonly table: string[] | undefined;
  readonly suite: string | undefined;
  readonly 'allow-missing': boolean;
  readonly rows: number | undefined;
  readonly connection: string | undefined;
}

const ABOUT_FILES = ['data', 'now', 'report', 'date-order', 'decimal', 'delimiter', 'encoding', 'null'];

const ROWS_FROM_FILES = 3;

export const command = defineCommand({
  usage: 'try',
  describe: "Run the rules on data files, or on the account's tables",
  options: (parser) =>
    withSandboxOptions(parser)
      .option('connection', connectionOption)
      .conflicts('connection', ABOUT_FILES)
      .option('table', listOption('Only this table'))
      .option('suite', textOption('Only the rules of this suite'))
      .option('allow-missing', {
        describe: 'Pass although some tables have no data file, or are not in the account',
        type: 'boolean',
        default: false,
      })
      .option('rows', {
        describe: 'How many failing rows to show for each rule',
        type: 'number',
        defaultDescription: `${ROWS_FROM_FILES}, or 0 with --connection`,
        requiresArg: true,
      })
      .check(({ rows = 0 }) => (Number.isInteger(rows) && rows >= 0) || '--rows takes a whole number.'),
  run: (args) =>
    reportingBadInput(() => (args.connection === undefined ? onFiles(args) : onAccount(args, args.connection))),
});

async function onAccount(args: TryArguments, connection: string): Promise<ExitCode> {
  const build = await buildProject(args.project, { env: args.env, onDemand: 'checks', note: printNote });
  if (build.kind === 'refused') throw new InputError(build.diagnostics);
  const { model, plan } = build;
  const selection = select(model, args);
  const { liveFailingRows, tryLive } = await import('../connection/try-live.js');
  const run = async (account: Account): Promise<ExitCode> => {
    const options = { allowMissing: args['allow-missing'], beforeScan: announceScan };
    const results = await tryLive(account, plan, selection, options);
    if (args.format === 'json') printJson({ results });
    else {
      const found = await liveFailingRows(account, plan, results, args.rows ?? 0, ({ rule }, error) =>
        printNote(oneLine(`The rows that fail ${rule} could not be listed. ${error}`)),
      );
      const samples = new Map<RuleResult, Sample>();
      for (const [result, rows] of found) {
        const sample = { columns: Object.keys(rows[0] ?? {}), rows: rows.map((row) => Object.values(row)) };
        if (rows.length > 0) samples.set(result, arranged(sample, ruleOf(model, result)?.uses ?? []));
      }
      printResults(results, samples);
      if (args.rows === undefined && results.some(({ status }) => status === 'FAILED')) {
        printNote('No row left the account. To see some that fail, pass --rows 3.');
      }
    }
    return results.some(isBlocking) ? 1 : 0;
  };
  // A short name in a rule's own SQL must mean here what it will mean to a task or an alert.
  return withAccount(connection, run, { current: model.config.home });
}

async function onFiles(args: TryArguments): Promise<ExitCode> {
  // A report reads the views for analysis, and shows each table's real engine and schedule.
  const build = await buildForSandbox(args, args.report === undefined ? 'checks' : 'report');
  const selection = select(build.model, args);
  const cleansed = computable(build.plan, build.data);
  const loaded = new Set([...build.data, ...cleansed].map(({ name }) => name));
  const missing = selection.tables.map(({ name }) => name).filter((name) => !loaded.has(name));
  noteNearFiles(args, missing, build.data);
  if (missing.length === selection.tables.length) {
    throw new UsageError(
      `No table with rules has a data file. Put ${selection.tables[0]?.name}.csv or .parquet in ${args.data ?? 'samples/'}, ` +
        'or name another folder with --data.',
    );
  }
  // A rule's own SQL may name any table, so only other tables with rules are sure not to be needed.
  const needed = new Set(
    selection.tables.flatMap((table) => [table.name, ...table.rules.flatMap((rule) => rule.reads)]),
  );
  for (const { name, reads } of cleansed.toReversed()) if (needed.has(name)) reads.forEach((read) => needed.add(read));
  const opaque = selection.tables.some((table) => table.rules.some((rule) => rule.volatile));
  const data = build.data.filter((file) => opaque || file.table === undefined || needed.has(file.name));
  const sandbox = await openWithData(args, build, data);
  const beyond = new Map<string, string>();
  computeCleansed(
    sandbox,
    build,
    cleansed.filter(({ name }) => opaque || needed.has(name)),
    beyond,
  );
  const present = selection.tables.filter((table) => loaded.has(table.name));
  installRules(sandbox, build, present, showDeploying);
  const reads = sandbox.counters.tableReads;
  sandbox.intercept(() =>
    showProgress(`Checking tables (${data.filter(({ name }) => reads.has(name)).length} of ${data.length})`),
  );
  const results = tryRules(sandbox, build.model, selection, loaded, beyond);
  sandbox.intercept(null);
  const samples =
    args.format === 'text' ? collectSamples(sandbox, build.model, results, args.rows ?? ROWS_FROM_FILES) : undefined;
  clearProgress();
  if (samples === undefined) printJson({ results });
  else printResults(results, samples);
  if (args.report !== undefined) (await import('./sandbox-report.js')).reportTry(args.report, sandbox, build, results);
  const incomplete = missing.length > 0 && !args['allow-missing'];
  if (incomplete) {
    const names = [...missing.slice(0, 5), ...(missing.length > 5 ? ['...'] : [])].join(', ');
    printNote(
      `The run fails, because there is no data file for ${counted(missing.length, 'table')}: ${names}. ` +
        'Add what is missing, narrow the run with --table or --suite, or pass --allow-missing.',
    );
  }
  return incomplete || results.some(isBlocking) ? 1 : 0;
}

function noteNearFiles(args: TryArguments, missing: readonly string[], files: readonly TableFile[]): void {
  const folder = dataFolderOf(args);
  if (folder === undefined) return;
  for (const [table, path] of nearFiles(folder, missing, files)) {
    printNote(
      `${table} has no data file. If ${path} is meant for it, save that as ${nameParts(table).join('.')}.csv or .parquet.`,
    );
  }
}

function select(model: Model, { table: names, suite }: TryArguments): Selection {
  const named = selectTables(model, names);
  const tables = named.filter((table) => selectedRules(table, suite).length > 0);
  if (tables.length > 0) return { tables, suite };
  if (suite === undefined) throw new UsageError('There are no rules to try.');
  const suites = new Set(named.flatMap((table) => table.rules.flatMap((rule) => rule.suites)));
  throw new UsageError(`No rule is in the suite "${suite}". The suites are: ${[...suites].join(', ') || 'none'}.`);
}

function ruleOf(model: Model, { table, rule }: RuleResult): Rule | undefined {
  return model.tables.find(({ name }) => name === table)?.rules.find(({ name }) => name === rule);
}

function collectSamples(
  sandbox: Sandbox,
  model: Model,
  results: readonly RuleResult[],
  count: number,
): Map<RuleResult, Sample> {
  const samples = new Map<RuleResult, Sample>();
  for (const result of results.filter(({ status }) => status === 'FAILED' && count > 0)) {
    showProgress(`Fetching rows that fail ${result.rule}`);
    const rule = ruleOf(model, result);
    const found = rule?.failingRowsSql === undefined ? undefined : failingRows(sandbox, model, result);
    if (found === undefined || found.rows.length === 0) continue;
    const sample = { columns: found.columns.map(({ name }) => name), rows: found.rows.slice(0, count) };
    samples.set(result, arranged(sample, rule?.uses ?? []));
  }
  return samples;
}
