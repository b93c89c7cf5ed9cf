import { counted } from '../compiler/plan/wording.js';
import type { RuleResult } from '../local/results.js';
import type { Value } from '../sandbox/index.js';
import { alignRows, indent, oneLine, resultLines, widthOf } from './grid.js';
import { paint, print } from './print.js';

/** Some of the rows that fail a rule. */
export interface Sample {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Value[])[];
}

/** The columns that the rule `uses` come first, after the row's first column, which is mostly its key. */
export function arranged({ columns, rows }: Sample, uses: readonly string[]): Sample {
  const rank = (at: number): number => (at === 0 ? 0 : uses.includes(columns[at] ?? '') ? 1 : 2);
  const order = [...columns.keys()].sort((a, b) => rank(a) - rank(b));
  return { columns: order.map((at) => columns[at] ?? ''), rows: rows.map((row) => order.map((at) => row[at] ?? null)) };
}

/** In the order shown. */
const OUTCOMES = [
  { label: 'CRITICAL', words: 'critical', style: ['bold', 'red'] },
  { label: 'FAILED', words: 'failed', style: ['red'] },
  { label: 'ERROR', words: 'could not be measured', style: ['magenta'] },
  { label: 'WARNING', words: 'warned', style: ['yellow'] },
  { label: 'SKIPPED', words: 'skipped', style: ['cyan'] },
  { label: 'PASSED', words: 'passed', style: ['green'] },
] as const;

const SAMPLE_INDENT = 12;
const MAX_CELL_WIDTH = 28;

function labelOf({ status, severity }: RuleResult): string {
  return status === 'FAILED' && severity !== 'error' ? severity.toUpperCase() : status;
}

function showNumber(value: number | null): string {
  return value === null ? '' : value.toLocaleString('en-US', { maximumSignificantDigits: 15 });
}

/** Failures first, each with its reason and some of its rows; then the rest; then the totals. */
export function printResults(results: readonly RuleResult[], samples: ReadonlyMap<RuleResult, Sample>): void {
  const groups = OUTCOMES.map((outcome) => ({
    ...outcome,
    results: results.filter((result) => labelOf(result) === outcome.label),
  })).filter((group) => group.results.length > 0);
  const rows = groups.flatMap(({ label, style, results }) =>
    results.map((result) => [
      paint([...style], label.padEnd(8)),
      oneLine(result.table),
      oneLine(result.rule, 80),
      showNumber(result.value),
      showNumber(result.rowsChecked),
    ]),
  );
  const titles = ['RESULT', 'TABLE', 'RULE', 'VALUE', 'ROWS'].map((title) => paint('dim', title));
  const [header = '', ...lines] = alignRows([titles, ...rows], [false, false, false, true, true]);
  print(header);
  groups
    .flatMap((group) => group.results)
    .forEach((result, at) => {
      print(lines[at] ?? '');
      if (result.status === 'PASSED') return;
      if (result.message !== null)
        print(
          indent(
            result.message.split('\n').map((line) => oneLine(line, 400)),
            10,
          ),
        );
      const sample = samples.get(result);
      if (sample !== undefined) print(indent(sampleLines(sample), SAMPLE_INDENT));
      if (result.status !== 'SKIPPED') print('');
    });
  const totals = groups.map(({ style, words, results }) => paint([...style], `${results.length} ${words}`));
  print(`\n${counted(results.length, 'rule')}: ${totals.join(', ')}.`);
}

/** As many columns as fit on a line. */
function sampleLines({ columns, rows }: Sample): string[] {
  const room = (process.stdout.isTTY ? process.stdout.columns : 120) - SAMPLE_INDENT;
  const first = (count: number): string[] =>
    resultLines(
      columns.slice(0, count),
      rows.map((row) => row.slice(0, count)),
      MAX_CELL_WIDTH,
    );
  let count = 1;
  while (count < columns.length && first(count + 1).every((line) => widthOf(line) <= room)) count++;
  return first(count);
}
