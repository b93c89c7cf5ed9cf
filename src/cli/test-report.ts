import { counted } from '../compiler/plan/wording.js';
import { hasPassed, type neverFailed, notRun, type Outcome } from '../local/rule-tests/run-cases.js';
import { indent, oneLine } from './grid.js';
import { paint, print } from './print.js';

export type Untested = ReturnType<typeof neverFailed>;

/** What went wrong in a case, as a diff: `-` is what it expects, and `+` what happened. */
export function diffLines({ problems, differences }: Outcome): string[] {
  const lines = differences.flatMap(({ rule, expected, actual, message }) => [
    `- ${rule} ${expected}`,
    `+ ${rule} ${actual}`,
    ...(message?.split('\n').map((line) => `    ${line}`) ?? []),
  ]);
  return [...problems, ...lines].map((line) => oneLine(line, 400));
}

export function printOutcomes(outcomes: readonly Outcome[], untested: Untested): void {
  let heading = '';
  for (const outcome of outcomes) {
    const { table, file, line, name } = outcome.case;
    const title = `${paint('bold', oneLine(table.name))} ${paint('dim', `${file}:${line}`)}`;
    if (title !== heading) print(heading === '' ? title : `\n${title}`);
    heading = title;
    print(`  ${hasPassed(outcome) ? paint('green', 'ok  ') : paint('red', 'FAIL')}  ${oneLine(name)}`);
    const coloured = diffLines(outcome).map((text) =>
      text.startsWith('- ') ? paint('green', text) : text.startsWith(' ') ? text : paint('red', text),
    );
    if (coloured.length > 0) print(indent(coloured, 8));
  }
  const beyond = notRun(outcomes);
  if (beyond.length > 0) print(`\n${paint('yellow', 'The sandbox could not run these rules in some or all cases:')}`);
  for (const { table, rule, message } of beyond) {
    print(`  ${oneLine(table)}: ${oneLine(rule)}`);
    print(
      indent(
        (message ?? '').split('\n').map((line) => oneLine(line, 400)),
        8,
      ),
    );
  }
  if (untested.length > 0) print(`\n${paint('yellow', 'No case made these rules fail:')}`);
  for (const { table, rules } of untested) {
    const all = rules.length === table.rules.length && rules.length > 5;
    print(
      `  ${oneLine(table.name)}: ${all ? `all ${rules.length}` : oneLine(rules.map((rule) => rule.name).join(', '))}`,
    );
  }
  const failed = outcomes.filter((outcome) => !hasPassed(outcome)).length;
  const legend = outcomes.some(({ differences }) => differences.length > 0) ? ' (- expected, + actual)' : '';
  const failures = failed === 0 ? '' : `${paint('red', `${failed} failed`)}${legend}, `;
  print(`\n${counted(outcomes.length, 'case')}: ${failures}${paint('green', `${outcomes.length - failed} passed`)}.`);
}

export function outcomesJson(outcomes: readonly Outcome[], untested: Untested): object {
  return {
    cases: outcomes.map((outcome) => {
      const { case: each, problems, differences } = outcome;
      return {
        table: each.table.name,
        name: each.name,
        file: each.file,
        passed: hasPassed(outcome),
        problems,
        differences,
      };
    }),
    notRun: notRun(outcomes).map(({ table, rule, message }) => ({ table, rule, message })),
    neverFailed: untested.flatMap(({ table, rules }) => rules.map((rule) => ({ table: table.name, rule: rule.name }))),
  };
}
