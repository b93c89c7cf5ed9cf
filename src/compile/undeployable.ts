import { relative, resolve, sep } from 'node:path';
import { sortDiagnostics, type Diagnostic } from '../model/diagnostic.js';
import type { Model } from '../model/model.js';
import { lintScript } from '../render/lint.js';
import { subjectPath } from '../render/subject.js';
import type { Files } from './options.js';

/** The last line of defence: the first thing in each script that a deployer would change or cut. */
export function undeployable(files: Files, model: Model, root: string): Diagnostic[] {
  const faults = [...files].flatMap(([path, text]) => {
    // deploy.sql holds client commands, not SQL.
    const [problem] = path.endsWith('.sql') && path !== 'deploy.sql' ? lintScript(text) : [];
    return problem === undefined ? [] : [{ path, ...problem, source: text.split('\n')[problem.line - 1] ?? '' }];
  });
  const diagnostics = faults.map(({ path, message, source }) => {
    const { at } = model.tables.find(({ name }) => subjectPath({ kind: 'table', name }) === path) ?? model.config;
    return {
      ...at,
      file: relative(root, resolve(root, at.file)).replaceAll(sep, '/'),
      code: 'not-deployable',
      message: `${path} would not reach Snowflake as written: ${message}, in ${JSON.stringify(source.trim().slice(0, 120))}.`,
      fix: 'Use a name or SQL without that text.',
    };
  });
  return sortDiagnostics(diagnostics);
}
