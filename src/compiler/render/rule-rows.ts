// The rules of a table's file: for each, a SELECT of a few lines that gives its row of DQ_RULE_SQL.
import { trusted } from '../../shared/sql/fragment.js';
import { quoteText } from '../../shared/sql/literals.js';
import type { RulePlan } from '../plan/plan.js';
import { comment, LINE_WIDTH, wrap } from './comment.js';
import { packedJson } from './json.js';
import { storedSql } from './stored-sql.js';

// Snowflake advises at most 1 MB a statement, and compiles a long UNION ALL slowly.
const BATCH_CHARACTERS = 400_000;
const BATCH_RULES = 100;

const PROSE_WIDTH = 96;

interface Column {
  readonly name: string;
  readonly text: (rule: RulePlan) => string | undefined;
  readonly write: (text: string) => string;
}

function prose(text: string): string {
  const lines = wrap(text, PROSE_WIDTH);
  // Wrapping would drop a space that came to start a line.
  if (lines.join(' ') !== text) return quoteText(text);
  return lines.map((line, at) => quoteText(at === 0 ? line : ` ${line}`)).join('\n    || ');
}

function sqlText(text: string): string {
  return storedSql(trusted(text));
}

const WORDS: readonly Column[] = [
  { name: 'RULE_NAME', text: (rule) => rule.name, write: quoteText },
  { name: 'SEVERITY', text: (rule) => rule.severity, write: quoteText },
  { name: 'MEANING', text: (rule) => rule.meaning, write: prose },
  { name: 'DESCRIPTION', text: (rule) => rule.description, write: prose },
];

const MEASURE: readonly Column[] = [
  { name: 'FAILS_WHEN', text: (rule) => rule.failsWhen, write: sqlText },
  { name: 'KEY_SQL', text: (rule) => rule.keySql, write: sqlText },
  { name: 'VALUE_SQL', text: (rule) => rule.valueSql, write: sqlText },
  { name: 'BASE_SQL', text: (rule) => rule.baseSql, write: sqlText },
  { name: 'FAILING_ROWS_SQL', text: (rule) => rule.failingRowsSql, write: sqlText },
  { name: 'FILTER_SQL', text: (rule) => rule.filterSql, write: sqlText },
  { name: 'METRIC_NAME', text: (rule) => rule.kind, write: quoteText },
  { name: 'FINGERPRINT', text: (rule) => rule.fingerprint, write: quoteText },
];

/** As many in each as one INSERT should hold. */
export function inBatches<Rule>(rules: readonly Rule[]): Rule[][] {
  const batches: Rule[][] = [];
  let characters = 0;
  for (const rule of rules) {
    const size = JSON.stringify(rule).length;
    const last = batches.at(-1);
    if (last === undefined || last.length === BATCH_RULES || characters + size > BATCH_CHARACTERS) {
      batches.push([rule]);
      characters = size;
    } else {
      last.push(rule);
      characters += size;
    }
  }
  return batches;
}

/** As many on a line as fit, each followed by a comma. */
function filled(lead: string, items: readonly string[]): string {
  return items.reduce((text, item, at) => {
    const taken = text.length - text.lastIndexOf('\n') - 1;
    const fits = at === 0 || taken + item.replace(/\n[^]*/, '').length + 2 <= LINE_WIDTH;
    return `${text}${fits ? ' ' : '\n  '}${item},`;
  }, lead);
}

function batchContext(rules: readonly RulePlan[]): object {
  const used = (columns: readonly Column[]): Column[] =>
    columns.filter(({ text }) => rules.some((rule) => text(rule) !== undefined));
  const [words, measure] = [used(WORDS), used(MEASURE)];
  const names = [...words, ...measure].map(({ name }) => name);
  const selects = rules.map((rule, at) => {
    const item = ({ name, text, write }: Column): string => {
      const held = text(rule);
      const given = held === undefined ? undefined : write(held);
      // The first SELECT of a union names its columns.
      return given === undefined && at > 0 ? 'NULL' : `${given ?? 'NULL'} AS ${name}`;
    };
    const origin = rule.policy === undefined ? '' : `${comment(`From the policy ${rule.policy}.`)}\n`;
    const lead = `${at === 0 ? '' : 'UNION ALL\n'}${origin}SELECT`;
    return [filled(lead, words.map(item)), filled(' ', measure.map(item)), `  ${packedJson(rule.spec)} AS SPEC`];
  });
  return { columns: filled(' ', names), selects: selects.flat().join('\n') };
}

/** The INSERTs into DQ_RULE_SQL. Each leaves out the columns that none of its rules has. */
export function ruleBatches(rules: readonly RulePlan[]): object[] {
  return inBatches(rules).map(batchContext);
}

/** What those INSERTs store for a rule, by column, except that SQL is not laid out: that is slow, and changes no token. */
export function storedCells(rule: RulePlan): Record<string, string | null> {
  return Object.fromEntries([...WORDS, ...MEASURE].map(({ name, text }) => [name, text(rule) ?? null]));
}
