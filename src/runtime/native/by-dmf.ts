// Rules that only a DMF can measure: hand-written rows and check.dmf.
import type { Native } from '../../shared/contract/stored.js';
import { quoteText } from '../../shared/sql/literals.js';
import { quoteName, quoteQualified } from '../../shared/sql/names.js';
import { attempt, execute, raise, type Attempt } from '../db/execute.js';
import { SHARED_SUFFIX } from './wanted.js';
import type { LiveRule } from '../rules/rule.js';
import { SYSTEM_DMFS } from './hand-written/written.js';
import { ruleKey } from '../lists.js';
import type { DmfMeasurement, DmfProblem } from '../run/ask-native.js';
import { valueIn } from '../run/measurement.js';

const NOT_CALLABLE = /^(ACCEPTED_VALUES|REFERENTIAL_INTEGRITY|ROW_COUNT_DIFFERENCE)/;

function itself(table: string): string {
  return table;
}

function selectCount(table: string): string {
  return `SELECT COUNT(*) FROM ${quoteQualified(table)}`;
}

function selectColumns(table: string, columns: readonly string[]): string {
  return `SELECT ${columns.map(quoteName).join(', ')} FROM ${quoteQualified(table)}`;
}

/** A query for the DMF's value that needs no association; undefined where Snowflake has none. */
export function directQuery(table: string, native: Native, source = itself): string | undefined {
  const { dmf, columns, lambda, second, filter } = native;
  const builtIn = dmf.startsWith(SYSTEM_DMFS) ? dmf.slice(SYSTEM_DMFS.length) : '';
  if (filter !== undefined) return undefined;
  if (builtIn === 'ROW_COUNT') return selectCount(table);
  // Snowflake neither calls nor evaluates this one on demand.
  if (builtIn === 'ROW_COUNT_DIFFERENCE' && second !== undefined) {
    return `SELECT (${selectCount(table)}) - (${selectCount(source(second.table))})`;
  }
  if (builtIn === 'ACCEPTED_VALUES' && lambda !== undefined) {
    return `SELECT COUNT(*) FROM TABLE(SYSTEM$DATA_METRIC_SCAN(
      REF_ENTITY_NAME => ${quoteText(quoteQualified(table))}, METRIC_NAME => ${quoteText(dmf)},
      ARGUMENT_NAME => ${quoteText(columns.map(quoteName).join(', '))}, ARGUMENT_EXPRESSION => ${quoteText(lambda)}))`;
  }
  if (columns.length === 0 || NOT_CALLABLE.test(builtIn)) return undefined;
  if (builtIn === 'DUPLICATE_COUNT' && columns.length > 1) return undefined;
  const first = selectColumns(table, columns);
  const args = second === undefined ? first : `(${first}), (${selectColumns(source(second.table), second.columns)})`;
  return `SELECT ${quoteQualified(dmf)}(${args})`;
}

function evaluateExpectations(table: string): Map<string, unknown> {
  const { rows } = execute(
    `SELECT EXPECTATION_NAME, VALUE::VARCHAR FROM TABLE(SYSTEM$EVALUATE_DATA_QUALITY_EXPECTATIONS(
      REF_ENTITY_NAME => ${quoteText(quoteQualified(table))}, SKIP_SUSPENDED_DMF => FALSE))`,
  );
  return new Map(rows.map(([name, value]): [string, unknown] => [String(name).replace(SHARED_SUFFIX, ''), value]));
}

/** Measures one table's rules. `problems` has what went wrong, in this run, with attaching them. `source` names what is read for a table. */
export function measureByDmf(
  rules: readonly LiveRule[],
  problems: readonly DmfProblem[],
  source = itself,
): DmfMeasurement[] {
  let evaluated: Attempt<Map<string, unknown>> | undefined;

  function valueOf(rule: LiveRule, native: Native): unknown {
    const query = directQuery(source(rule.tableName), native, source);
    if (query !== undefined) return execute(query, [], true).rows[0]?.[0];
    if ([rule.tableName, native.second?.table ?? ''].some((table) => source(table) !== table)) {
      throw new Error(`${native.dmf} runs only when it is attached, so it cannot check a staged table.`);
    }
    evaluated = evaluated ?? attempt(() => evaluateExpectations(rule.tableName));
    if (!evaluated.ok) raise(evaluated);
    if (evaluated.value.has(rule.row.expectationName)) return evaluated.value.get(rule.row.expectationName);
    const why = problems.find(
      (each) => each.table === rule.tableName && (each.rule ?? rule.ruleName) === rule.ruleName,
    );
    throw new Error(why?.message ?? `${native.dmf} runs only when it is attached. Call APPLY_DMFS().`);
  }

  return rules.map((rule) => {
    const { criteria, method } = rule;
    const parsed = { key: ruleKey(rule), criteria, method };
    if (method.by !== 'dmf') return parsed;
    const got = attempt(() => valueIn(valueOf(rule, method.native)));
    return got.ok
      ? { ...parsed, ...got.value, value: got.value.value?.toString() }
      : { ...parsed, error: got.error, code: got.code };
  });
}
