import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RULES_FOLDER } from '../compiler/load/find-files.js';
import { counted } from '../compiler/plan/wording.js';
import { profileLive } from '../connection/profile-live.js';
import { suggestFile } from '../import/suggest/suggest-file.js';
import { suggestedFile } from '../import/suggest/suggested-file.js';
import type { RuleFile } from '../import/write/rule-file.js';
import { InputError } from '../local/input-error.js';
import { canonicalName, completeName, nameParts } from '../shared/sql/names.js';
import { defineCommand, UsageError, type ExitCode } from './command.js';
import { announceScan, connectionOption, withAccount } from './connection.js';
import { printDiagnostics } from './diagnostics.js';
import { print, printError } from './print.js';
import {
  addRuleFiles,
  clashes,
  forceOption,
  nextStep,
  readExisting,
  readTableOption,
  type Existing,
} from './rule-files.js';
import { readOptionsOf, textOption, withReadOptions } from './sandbox-options.js';

function fullName(table: string | undefined, { settings: { defaults } }: Existing): string {
  if (table === undefined) throw new UsageError('With --connection, name the table: --table ORDERS.');
  const parts = (defaults && completeName(table, defaults)) ?? nameParts(table);
  if (parts.length === 3) return canonicalName(parts);
  throw new UsageError(`No config completes the name ${table}. Write --table as DATABASE.SCHEMA.TABLE.`);
}

export const command = defineCommand({
  usage: 'suggest [file]',
  describe: "Write a rule file that passes on a CSV or Parquet file, or on one of the account's tables",
  options: (parser) =>
    withReadOptions(parser)
      .positional('file', { describe: 'A sample of the table', type: 'string' })
      .option('connection', connectionOption)
      .conflicts('connection', ['file', 'date-order', 'decimal', 'delimiter', 'encoding', 'null'])
      .option('table', { ...textOption("The table's name"), defaultDescription: "the file's name" })
      .option('force', forceOption),
  async run(args) {
    const table = readTableOption(args.table);
    const existing = await readExisting(args.project);
    const { defaults } = existing.settings;
    const write = (file: RuleFile): ExitCode => {
      const [path] = addRuleFiles(args.project, [file], args.force);
      print(`Wrote ${path} with ${counted(file.rules.length, 'rule')}.`);
      for (const clash of clashes([file], existing)) printError(clash);
      print(nextStep(args.project));
      return 0;
    };
    if (args.connection !== undefined) {
      const name = fullName(table, existing);
      // A scan costs credits, so a file that is in the way is found first.
      const path = `${RULES_FOLDER}/${suggestedFile(name, name, [], defaults).name}`;
      if (!args.force && existsSync(join(args.project, path))) {
        throw new UsageError(`${path} exists already. Pass --force to replace it.`);
      }
      return withAccount(args.connection, async (account) => {
        const columns = await profileLive(account, name, announceScan);
        if (!columns[0]?.rows) throw new UsageError(`${name} has no rows to suggest rules from.`);
        return write(suggestedFile(name, name, columns, defaults));
      });
    }
    if (args.file === undefined) throw new UsageError('Name a CSV or Parquet file, or pass --connection and --table.');
    try {
      return write(await suggestFile(args.file, { table, read: readOptionsOf(args), note: printError, defaults }));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      printDiagnostics(error.diagnostics);
      return 2;
    }
  },
});
