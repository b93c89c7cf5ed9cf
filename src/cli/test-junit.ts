import type { RuleResult } from '../local/results.js';
import { hasPassed, notRun, type Outcome } from '../local/rule-tests/run-cases.js';
import { oneLine } from './grid.js';
import { diffLines } from './test-report.js';

/** XML cannot hold control characters or lone surrogates, even as references. */
function escaped(text: string): string {
  return oneLine(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function totals(outcomes: readonly Outcome[]): string {
  const failures = outcomes.filter((outcome) => !hasPassed(outcome)).length;
  const seconds = outcomes.reduce((sum, outcome) => sum + outcome.seconds, 0);
  const skipped = notRun(outcomes).length;
  const counts = `tests="${outcomes.length + skipped}" failures="${failures}" errors="0" skipped="${skipped}"`;
  return `${counts} time="${seconds.toFixed(3)}"`;
}

function testCase(outcome: Outcome): string {
  const { name, table, file, line } = outcome.case;
  const where = `classname="${escaped(table.name)}" file="${escaped(file)}" line="${line}"`;
  const start = `    <testcase name="${escaped(name)}" ${where} time="${outcome.seconds.toFixed(3)}"`;
  if (hasPassed(outcome)) return `${start}/>`;
  const summary = [...outcome.problems, ...outcome.differences.map(({ rule, actual }) => `${rule} ${actual}`)].join(
    '; ',
  );
  const failure = `<failure message="${escaped(summary)}">${diffLines(outcome).map(escaped).join('\n')}</failure>`;
  return `${start}>\n      ${failure}\n    </testcase>`;
}

/** A rule that the sandbox could not run must not look tested. */
function skippedRule({ table, rule, message }: RuleResult): string {
  const skipped = `<skipped message="${escaped(message ?? '')}"/>`;
  return `    <testcase name="${escaped(rule)}" classname="${escaped(table)}">\n      ${skipped}\n    </testcase>`;
}

/** One suite for each table. */
export function junitXml(outcomes: readonly Outcome[]): string {
  const suites = [...new Set(outcomes.map((outcome) => outcome.case.table))].flatMap((table) => {
    const own = outcomes.filter((outcome) => outcome.case.table === table);
    return [
      `  <testsuite name="${escaped(table.name)}" ${totals(own)}>`,
      ...own.map(testCase),
      ...notRun(own).map(skippedRule),
      '  </testsuite>',
    ];
  });
  const root = `<testsuites name="snowsteward" ${totals(outcomes)}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...suites, '</testsuites>', ''].join('\n');
}
