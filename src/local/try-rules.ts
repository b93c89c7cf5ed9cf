import type { Model, Rule, Table } from '../compiler/model/model.js';
import type { Sandbox } from '../sandbox/index.js';
import { identifier, sql } from '../shared/sql/fragment.js';
import { homeOf } from './deploy.js';
import { runChecks, type RuleResult } from './results.js';
import { withLimitExplained } from './sandbox-limits.js';

export interface Selection {
  readonly tables: readonly Table[];
  readonly suite?: string;
}

export function selectedRules(table: Table, suite: string | undefined): readonly Rule[] {
  return table.rules.filter((rule) => suite === undefined || rule.suites.includes(suite));
}

/**
 * One result for each selected rule, in the order written. `loaded` names the tables that have data, and `beyond`
 * says why the sandbox could not compute some of those.
 */
export function tryRules(
  sandbox: Sandbox,
  model: Model,
  { tables, suite }: Selection,
  loaded: ReadonlySet<string>,
  beyond?: ReadonlyMap<string, string>,
): RuleResult[] {
  const present = tables.filter((table) => loaded.has(table.name) && selectedRules(table, suite).length > 0);
  // A short name in a rule's own SQL must mean here what it will mean to a task or an alert.
  sandbox.execute(sql`USE SCHEMA ${homeOf(model)}`.text);
  const measured = runChecks(sandbox, model, { tables: present.map((table) => table.name), suite });
  sandbox.execute(sql`USE SCHEMA ${identifier(model.config.database)}.${identifier(model.config.schema)}`.text);
  const byRule = new Map(measured.map((result) => [`${result.table}\n${result.rule}`, result]));
  return tables.flatMap((table) =>
    selectedRules(table, suite).map((rule): RuleResult => {
      const result = byRule.get(`${table.name}\n${rule.name}`);
      const unmeasured = (status: RuleResult['status'], message: string): RuleResult => {
        return {
          table: table.name,
          rule: rule.name,
          status,
          severity: rule.severity,
          value: null,
          rowsChecked: null,
          message,
        };
      };
      if (!loaded.has(table.name)) return unmeasured('SKIPPED', 'The table has no data file.');
      const limit = [table.name, ...rule.reads].map((name) => beyond?.get(name)).find(Boolean);
      if (limit !== undefined) return withLimitExplained(unmeasured('ERROR', limit));
      const absent = rule.reads.filter((other) => !loaded.has(other));
      if (result?.status === 'ERROR' && absent.length > 0) {
        return unmeasured('ERROR', `The rule reads ${absent.join(' and ')}, for which there is no data file.`);
      }
      const short = /Object '([^'.]+)' does not exist/.exec(result?.message ?? '')?.[1];
      if (result?.status === 'ERROR' && short !== undefined) {
        const fix = `Write its full name, or \${sql.table('${short}')}.`;
        return unmeasured(
          'ERROR',
          `The rule's SQL names ${short}, which is not in the home schema, where checks run. ${fix}`,
        );
      }
      return result ? withLimitExplained(result) : unmeasured('ERROR', 'The run recorded no result for this rule.');
    }),
  );
}
