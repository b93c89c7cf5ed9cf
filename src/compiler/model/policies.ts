// The rules that policies give a table.
import * as z from 'zod';
import { label } from '../checks/args.js';
import { refuse } from '../checks/refusal.js';
import { isKind, type ColumnData, type Definition, type PolicyData, type TableData } from '../dsl/definitions.js';
import { completeName } from '../../shared/sql/names.js';
import { columnName, type Declared } from './columns.js';
import type { Context } from './context.js';
import type { Overrides } from './extensions.js';
import type { WrittenRule } from './rule.js';
import { isRuleSet, rulesByKey } from './rules.js';
import { columnSelection, selects, tableSelection } from './selection.js';

const POLICY = z.strictObject({
  name: label,
  tables: tableSelection.optional(),
  except: tableSelection.default([]),
  columns: columnSelection.optional(),
});

type Policy = z.output<typeof POLICY> & Pick<PolicyData, 'at'> & { readonly rules: object };

/** A table, as policies see it. */
export interface Subject {
  readonly data: TableData;
  readonly tags: readonly string[];
  readonly columns: readonly Declared[];
  readonly overrides: Overrides;
}

/** A policy's rule, with the table and its columns in place of their stand-ins. It throws a Refusal. */
function placed(rule: unknown, { data, columns }: Subject, matched: Declared | undefined): unknown {
  function handleOf(name: string | undefined): ColumnData {
    const exact = name === undefined ? undefined : columnName(name);
    const found = exact === undefined ? matched : columns.find(({ column }) => column.name === exact);
    const handle = found && data.columns[found.written];
    const fix = "Declare it, or put the table into the policy's `except`.";
    return handle ?? refuse('unknown-column', `The table has no column ${exact}.`, fix);
  }

  const done = new Map<unknown, unknown>();
  function replace(value: unknown): unknown {
    if (done.has(value)) return done.get(value);
    const isData = Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]';
    if (!isData || isKind(value, 'table') || isKind(value, 'steward')) return value;
    // What holds itself is left for the rule's reader to refuse.
    done.set(value, value);
    done.set(value, Array.isArray(value) ? value.map(replace) : replaceIn(value as Partial<ColumnData>));
    return done.get(value);
  }

  function replaceIn(value: Partial<ColumnData>): unknown {
    const copy = Object.fromEntries(Object.entries(value).map(([key, each]) => [key, replace(each)]));
    if (value.standsFor === undefined) return copy;
    if (value.kind !== 'column') return { ...copy, name: data.name };
    const { type, options, of } = handleOf(value.standsFor.name);
    // A path has a type of its own.
    return { ...copy, of, ...(value.inside === undefined && { type, options }) };
  }

  return replace(rule);
}

export class Policies {
  private readonly byName = new Map<string, Policy>();
  private readonly unmatched: Set<Policy>;

  constructor(
    definitions: readonly Definition[],
    private readonly context: Context,
  ) {
    for (const each of definitions) if (each.kind === 'policy') this.read(each);
    this.unmatched = new Set(this.byName.values());
  }

  rulesFor(table: Subject): WrittenRule[] {
    const { completion } = this.context;
    // Before an environment maps its database, so that a policy means the same in each.
    const candidate = { parts: completeName(table.data.name, completion) ?? [], tags: table.tags };
    return [...this.byName.values()].flatMap((policy) => {
      const { tables = [{}], except, columns } = policy;
      if (!selects(tables, candidate, completion) || selects(except, candidate, completion)) return [];
      if (columns === undefined) return this.apply(policy, table, undefined);
      return table.columns
        .filter(({ column, tags }) => selects(columns, { parts: [column.name], tags, type: column.type }))
        .flatMap((column) => this.apply(policy, table, column));
    });
  }

  /** Call it once every table has had its rules. */
  reportUnmatched(): void {
    for (const { name, columns, at } of this.unmatched) {
      const message = `The policy ${name} matches no declared ${columns === undefined ? 'table' : 'column'}.`;
      this.context.problems.report(at, 'empty-policy', message, 'Correct its patterns and tags, or remove it.');
    }
  }

  private read({ options, rules, at }: PolicyData): void {
    const { problems } = this.context;
    const parsed = problems.parse(POLICY, options, at, 'the policy');
    if (parsed === undefined) return;
    const first = this.byName.get(parsed.name);
    if (first !== undefined) {
      const message = `Another policy is named ${parsed.name}, at ${problems.place(first.at)}.`;
      problems.report(at, 'duplicate-policy', message, 'Rename one.');
    } else if (!isRuleSet(rules) || Object.keys(rules).length === 0) {
      const fix = 'Write rules: (c) => ({ name: c.notNull() }).';
      problems.report(at, 'bad-rules', `The policy ${parsed.name} gives no rules by name.`, fix);
    } else this.byName.set(parsed.name, { ...parsed, rules, at });
  }

  private apply(policy: Policy, table: Subject, matched: Declared | undefined): WrittenRule[] {
    const { context } = this;
    this.unmatched.delete(policy);
    const origin = { policy: policy.name, lead: `By the policy ${policy.name} on ${table.data.name}: ` };
    return context.problems.leading(origin.lead, () =>
      Object.entries(policy.rules).flatMap(([key, rule]) => {
        const name = matched === undefined ? key : `${matched.column.name}.${key}`;
        // A rule that is switched off need not suit the table.
        if (table.overrides.take(name)?.args.enabled === false) return [];
        const rules = context.problems.attempt(policy.at, () => ({ [name]: placed(rule, table, matched) }));
        return rulesByKey(rules, policy.at, context).map((written) => ({ ...written, origin }));
      }),
    );
  }
}
