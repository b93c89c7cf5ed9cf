import type { Model } from '../model/model.js';
import { lintScript } from '../render/lint.js';
import { subjectPath } from '../render/subject.js';
import type { Fault } from './fault.js';
import type { Files } from './options.js';

/** The last line of defence: the first thing in each script that a deployer would change or cut. */
export function undeployable(files: Files, model: Model): Fault[] {
  return [...files].flatMap(([path, text]) => {
    // deploy.sql holds client commands, not SQL.
    const [problem] = path.endsWith('.sql') && path !== 'deploy.sql' ? lintScript(text) : [];
    if (problem === undefined) return [];
    const { at } = model.tables.find(({ name }) => subjectPath({ kind: 'table', name }) === path) ?? model.config;
    const source = JSON.stringify(text.split('\n')[problem.line - 1]?.trim().slice(0, 120));
    const message = `${path} would not reach Snowflake as written: ${problem.message}, in ${source}.`;
    return [{ at, code: 'not-deployable', message, fix: 'Use a name or SQL without that text.' }];
  });
}
