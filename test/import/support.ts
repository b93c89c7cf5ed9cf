// Imports files, runs the rule files that come out, and gives each source check's verdict.
import { transformSync } from 'esbuild';
import { join } from 'node:path';
import * as dsl from 'snowsteward';
import { stringify } from 'yaml';
import { importFiles, type ImportOptions, type ImportResult } from '../../src/import/import-files.js';
import { runChecks } from '../../src/local/results.js';
import { tempFolder } from '../support/folder.js';
import { deployProject } from '../support/project.js';

/** A file that is not text is written as JSON or YAML, by its name. */
export function importText(files: Record<string, unknown>, options: ImportOptions = {}) {
  const asText = (name: string, content: unknown) =>
    typeof content === 'string'
      ? content
      : name.endsWith('.json')
        ? JSON.stringify(content, null, 2)
        : stringify(content);
  const folder = tempFolder(
    Object.fromEntries(Object.entries(files).map(([name, content]) => [name, asText(name, content)])),
  );
  return importFiles(
    Object.keys(files).map((name) => join(folder, name)),
    options,
  );
}

export function definitionsOf(files: readonly { text: string }[]) {
  return files.flatMap(({ text }) => {
    const module = { exports: {} };
    new Function('module', 'require', transformSync(text, { loader: 'ts', format: 'cjs' }).code)(module, () => dsl);
    return Object.values(module.exports);
  });
}

const RANKS = ['pass', 'warn', 'fail'];

/** For each imported check, the worst result of its rules: pass, warn, fail, or the message of an error. */
export function verdictsOf({ files, imported }: ImportResult, setup: string, now?: string) {
  const config = { steward: 'ops@example.com', watchdog: 'manual', schedule: 'manual' };
  using project = deployProject({ definitions: definitionsOf(files), config, setup, now });
  const { model } = project.build;
  const results = runChecks(project.sandbox, model, { tables: model.tables.map((table) => table.name) });
  const verdictOf = new Map();
  for (const file of files) {
    const table = model.tables.find((each) => each.written === file.table)?.name;
    for (const { name, sources } of file.rules) {
      const result = results.find((each) => each.table === table && each.rule === name);
      const failed = result?.severity === 'warning' ? 'warn' : 'fail';
      const verdict =
        result && ({ PASSED: 'pass', FAILED: failed }[result.status] ?? `${result.status}: ${result.message}`);
      for (const source of sources) verdictOf.set(source, verdict ?? 'off');
    }
  }
  const rank = (verdict: string) => (RANKS.includes(verdict) ? RANKS.indexOf(verdict) : RANKS.length);
  return imported.map((check) => ({
    ...check,
    name: check.rules[0]?.name ?? check.rules[0]?.description ?? check.label,
    verdict: check.rules.map((rule) => verdictOf.get(rule)).sort((a, b) => rank(b) - rank(a))[0],
  }));
}
