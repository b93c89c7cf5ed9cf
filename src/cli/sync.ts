import { join } from 'node:path';
import { Loader } from '../compiler/load/load-project.js';
import { type Change, changesBetween, obstacles } from '../compiler/output/changes.js';
import { writeChanges } from '../compiler/output/write-changes.js';
import { counted } from '../compiler/plan/wording.js';
import { listColumns } from '../connection/list-columns.js';
import { importFiles, type ImportResult } from '../import/import-files.js';
import type { Listing } from '../import/snowflake/columns.js';
import { readSynced, SYNCED_FOLDER } from '../import/synced.js';
import { InputError } from '../local/input-error.js';
import { canonicalName, parseName } from '../shared/sql/names.js';
import { describeChanges } from './build-summary.js';
import { type CommonOptions, defineCommand, type ExitCode, UsageError } from './command.js';
import { connectionOption, withAccount } from './connection.js';
import { printDiagnostics } from './diagnostics.js';
import { importOptionsOf, jsonOf, printOmissions, type SourceArgs, withSourceOptions } from './import-options.js';
import { print, printJson } from './print.js';
import { type Settings, settingsOf } from './rule-files.js';
import { listOption } from './sandbox-options.js';

/** The config decides what the files are called, so a sync cannot do without it. Rule files may be broken until it is done. */
async function readSettings(folder: string): Promise<Settings> {
  const loader = new Loader();
  try {
    const { project, diagnostics } = await loader.loadConfig(folder);
    if (project === undefined) throw new InputError(diagnostics);
    const settings = settingsOf(project.config.options);
    if (settings.defaults === undefined)
      throw new UsageError("The config's database or schema is not a name. Correct it.");
    return settings;
  } finally {
    loader.close();
  }
}

function pathOf(name: string): string {
  return `${SYNCED_FOLDER}/${name}`;
}

function printReport(result: ImportResult, changes: readonly Change[], check: boolean): void {
  const { imported, skipped, files } = result;
  print(
    `${imported.length} of ${counted(imported.length + skipped.length, 'check')}, in ${counted(files.length, 'table')}.`,
  );
  printOmissions(result);
  if (changes.length === 0) return print(`\n${SYNCED_FOLDER} is up to date.`);
  print(describeChanges(`\n${SYNCED_FOLDER}${check ? ' is out of date. A sync would leave' : ':'}`, changes));
  print(check ? 'Sync again, and commit the result.' : 'Run "snowsteward build" next.');
}

function changesAsJson(changes: readonly Change[]): object {
  const paths = (kind: Change['kind']): string[] =>
    changes.filter((change) => change.kind === kind).map(({ path }) => pathOf(path));
  return { added: paths('added'), changed: paths('changed'), removed: paths('removed') };
}

/** Each as DATABASE.SCHEMA. */
function schemasOf(written: readonly string[] | undefined, { defaults = ['', ''] }: Settings): string[] {
  if (written === undefined) return [canonicalName(defaults)];
  return written.map((name) => {
    const parts = parseName(name);
    if (parts === undefined || parts.length > 2)
      throw new UsageError(`--schema ${name} is not SCHEMA or DATABASE.SCHEMA.`);
    return canonicalName([defaults[0], ...parts].slice(-2));
  });
}

async function sync(
  args: SourceArgs & CommonOptions & { readonly check: boolean },
  settings: Settings,
  listing?: Listing,
): Promise<ExitCode> {
  const read = await importFiles(args.files, { ...importOptionsOf(args), ...settings, listing, synced: true });
  if (read.files.length === 0) {
    if (args.format === 'text') printOmissions(read);
    throw new UsageError(`The sources give no table, so ${SYNCED_FOLDER} was left as it is.`);
  }
  const folder = join(args.project, SYNCED_FOLDER);
  const previous = readSynced(folder);
  const changes = changesBetween(previous.files, new Map(read.files.map(({ name, text }) => [name, text])));
  const blocked = obstacles(folder, changes).map(pathOf);
  if (blocked.length > 0) {
    throw new UsageError(
      `A sync did not write these, so it cannot replace them. Move them away:\n  ${blocked.join('\n  ')}`,
    );
  }
  if (!args.check) writeChanges(folder, changes);

  const strays = previous.others.map(
    (name) => `A sync did not write ${pathOf(name)}, and leaves it alone. Move it away.`,
  );
  const result = { ...read, notes: [...read.notes, ...strays] };
  const files = read.files.map(({ name }) => pathOf(name));
  if (args.format === 'json') printJson({ ...jsonOf(result, files), ...changesAsJson(changes) });
  else printReport(result, changes, args.check);
  return args.check && changes.length > 0 ? 1 : 0;
}

export const command = defineCommand({
  usage: 'sync [files..]',
  describe: `Keep ${SYNCED_FOLDER} in step with dbt, a list of columns, or anything else that import reads`,
  options: (parser) =>
    withSourceOptions(parser)
      .option('connection', connectionOption)
      .option('schema', { ...listOption('With --connection, the schema to read'), defaultDescription: "the config's" })
      .implies('schema', 'connection')
      .check(
        ({ files, connection }) => files.length > 0 || connection !== undefined || 'Name a file, or pass --connection.',
      )
      .option('check', {
        describe: 'Write nothing, and exit 1 if the folder is out of date',
        type: 'boolean',
        default: false,
      }),
  async run(args) {
    try {
      const settings = await readSettings(args.project);
      const { connection } = args;
      if (connection === undefined) return await sync(args, settings);
      const schemas = schemasOf(args.schema, settings);
      return await withAccount(connection, async (account) =>
        sync(args, settings, await listColumns(account, schemas)),
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      printDiagnostics(error.diagnostics);
      return 2;
    }
  },
});
