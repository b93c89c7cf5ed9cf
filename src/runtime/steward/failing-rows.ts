import type { Home } from '../../shared/contract/stored.js';
import { failingRowsSqlOf } from '../../shared/sql/measuring.js';
import { quoteQualified } from '../../shared/sql/names.js';
import { readRows } from '../db/read-parts.js';
import { fullName, theseTables } from '../db/scope.js';
import { pastedText } from '../messages/phrases.js';
import { callEngine } from '../engine.js';
import type { CountedRows } from '../native/counted-rows.js';
import { type LiveRule, liveRules } from '../rules/rule.js';
import { type RuleRow, ruleRowsPart } from '../state/rules.js';

const MAX_LISTED_ROWS = 1000;
const MAX_SUGGESTED_RULES = 20;

/** A rule as a steward wrote its names. */
export interface NamedRule {
  readonly table?: string | null;
  readonly rule?: string | null;
}

export function failingRowsQuery(home: Home, named: NamedRule): string {
  return `SELECT * FROM (\n${findFailingRows(home, named).query}\n) LIMIT ${MAX_LISTED_ROWS}`;
}

/** The rule, and the query for all its failing rows. */
export function findFailingRows(
  home: Home,
  { table: written, rule: name }: NamedRule,
): { rule: LiveRule; query: string } {
  const table = fullName(home, written ?? '');
  if (table === undefined) throw new Error('TABLE_FQN must be a name: TABLE, SCHEMA.TABLE or DATABASE.SCHEMA.TABLE.');
  const rows = readRows(ruleRowsPart(home, theseTables([table])));
  const rule = ruleNamed(home, rows, table, name ?? '');
  if (rule.method.by === 'nothing') throw new Error(rule.method.error);
  const byDmf =
    rule.method.by === 'unparsed' ? (callEngine(home, 'DQ_NATIVE', 'failingRows', rule) as CountedRows) : {};
  if (byDmf.error !== undefined) throw new Error(byDmf.error);
  const query = byDmf.query ?? failingRowsSqlOf(quoteQualified(table), rule.row);
  if (query === undefined) throw noRowsError(home, rule.ruleName);
  return { rule, query };
}

function noRowsError(home: Home, name: string): Error {
  return new Error(`${name} gives a number, not rows that can be listed. ${home.schema}.DQ_STATUS has its result.`);
}

function ruleNamed(home: Home, rows: readonly RuleRow[], table: string, name: string): LiveRule {
  const rules = liveRules(rows);
  const isAlike = ({ ruleName }: { ruleName: string }): boolean => ruleName.toUpperCase() === name.trim().toUpperCase();
  const alike = rules.filter(isAlike);
  const rule = rules.find(({ ruleName }) => ruleName === name) ?? (alike.length === 1 ? alike[0] : undefined);
  if (rule !== undefined) return rule;
  if (alike.length === 0 && rows.some(isAlike)) throw new Error(`${name} is switched off in DMF_METADATA.`);
  // A monitor's rules and other tools' checks are known only by their results.
  const listed = readRows<{ ruleName: string }>({
    fields: { ruleName: 'RULE_NAME' },
    from: `${home.schema}.DQ_STATUS WHERE TABLE_NAME = ?`,
    binds: [table],
  });
  if (alike.length === 0 && listed.some(isAlike)) throw noRowsError(home, name);
  const names = listed
    .map(({ ruleName }) => pastedText(ruleName))
    .sort()
    .slice(0, MAX_SUGGESTED_RULES);
  const known = names.length === 0 ? 'It has none that is switched on.' : `Its rules include ${names.join(', ')}.`;
  throw new Error(`${table} has no rule ${pastedText(name)}. ${known}`);
}
