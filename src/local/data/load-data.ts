import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Diagnostic } from '../../compiler/model/diagnostic.js';
import type { Model } from '../../compiler/model/model.js';
import { SnowflakeError, type Sandbox } from '../../sandbox/index.js';
import { nameParts } from '../../shared/sql/names.js';
import { InputError } from '../input-error.js';
import { cleanCsv, type CleanColumns } from './clean-csv.js';
import type { TableFile } from './find-files.js';
import { loadParquet } from './load-parquet.js';
import type { Note, ReadOptions } from './types.js';

export interface LoadOptions {
  readonly read: ReadOptions;
  readonly note: Note;
  readonly progress: (text: string) => void;
}

/** Makes a table of each file, or throws the problems of all files at once. */
export async function loadData(
  sandbox: Sandbox,
  model: Model,
  files: readonly TableFile[],
  { read, note, progress }: LoadOptions,
): Promise<void> {
  const diagnostics: Diagnostic[] = [];
  sandbox.readAhead(files.filter(({ format }) => format === 'parquet').map(({ path }) => path));
  for (const [index, file] of files.entries()) {
    progress(`Reading ${file.path} (${index + 1} of ${files.length})`);
    const declared = file.table?.columns ?? [];
    const job = { declared, timeZone: model.config.settings.timeZone, options: read, note };
    try {
      const names =
        file.format === 'parquet'
          ? loadParquet(sandbox, file)
          : await loadCleaned(sandbox, file.name, (target) => cleanCsv(file.path, { ...job, target }));
      const missing = declared.map((column) => column.name).filter((name) => !names.includes(name));
      if (missing.length > 0) note(`${file.path} has no column ${missing.join(', ')}, which the rules declare.`);
    } catch (error) {
      diagnostics.push(...problemsOf(error, file.path));
    }
  }
  if (diagnostics.length > 0) throw new InputError(diagnostics);
}

export function problemsOf(error: unknown, file: string): readonly Diagnostic[] {
  if (error instanceof InputError) return error.diagnostics;
  if (!(error instanceof SnowflakeError)) throw error;
  const message = `The file cannot be loaded: ${error.message.split('\n', 2).join(' ')}.`;
  return [{ file, line: 1, column: 1, code: 'bad-file', message, fix: 'Check its format and the declared types.' }];
}

/** Makes a table of the scratch file that `clean` writes, and gives its columns' names. */
export async function loadCleaned(
  sandbox: Sandbox,
  table: string,
  clean: (target: string) => Promise<CleanColumns>,
): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), 'snowsteward-'));
  try {
    const path = join(folder, 'table.csv');
    const columns = await clean(path);
    sandbox.loadFile(nameParts(table), { path, format: 'csv', columns: Object.fromEntries(columns) });
    return [...columns.keys()];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
