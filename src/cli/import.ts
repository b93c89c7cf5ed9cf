import { counted } from '../compiler/plan/wording.js';
import { importFiles, type ImportResult } from '../import/import-files.js';
import { InputError } from '../local/input-error.js';
import { defineCommand } from './command.js';
import { printDiagnostics } from './diagnostics.js';
import { importOptionsOf, jsonOf, printOmissions, withSourceOptions } from './import-options.js';
import { print, printJson } from './print.js';
import { addRuleFiles, clashes, forceOption, nextStep, readExisting } from './rule-files.js';

function printReport(result: ImportResult, written: readonly string[], project: string): void {
  const { imported, skipped } = result;
  for (const path of written) print(`Wrote ${path}`);
  printOmissions(result);
  print(
    `\nImported ${imported.length} of ${counted(imported.length + skipped.length, 'check')} into ${counted(written.length, 'file')}.`,
  );
  if (written.length > 0) print(nextStep(project));
}

export const command = defineCommand({
  usage: 'import <files..>',
  describe: 'Write rule files from dbt, Soda, Great Expectations, OpenMetadata, data contracts or DDL',
  options: (parser) => withSourceOptions(parser).option('force', forceOption),
  async run(args) {
    const { project } = args;
    const existing = await readExisting(project);
    try {
      const read = await importFiles(args.files, { ...importOptionsOf(args), ...existing.settings });
      const written = addRuleFiles(project, read.files, args.force);
      const result = { ...read, notes: [...read.notes, ...clashes(read.files, existing)] };
      if (args.format === 'json') printJson(jsonOf(result, written));
      else printReport(result, written, project);
      return 0;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      printDiagnostics(error.diagnostics);
      return 2;
    }
  },
});
