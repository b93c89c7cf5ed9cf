import * as z from 'zod';
import { label } from '../checks/args.js';
import { groupBy } from '../checks/groups.js';
import { CHECKS } from '../checks/index.js';
import type { Scoping } from '../checks/kind.js';
import { lower, type Lowering, type ScopeArgs } from '../checks/lower.js';
import type { ColumnOperand } from '../checks/operands.js';
import { NARROWING, type Scope } from '../checks/scope.js';
import type { Steward } from '../../shared/contract/steward.js';
import type { Options, RuleData } from '../dsl/definitions.js';
import { placeOf, type Context } from './context.js';
import type { Rule } from './model.js';
import { Operands } from './operands.js';
import { readOptions, shapeOf } from './option.js';
import { RULE_OPTIONS } from './rule-options.js';
import { stewardsSchema } from './stewards.js';

/** The runtime puts a table's rules into one statement, and Snowflake advises at most 1 MB for that. */
const MAX_VALUE_LENGTH = 400_000;

const COMMON = {
  name: label.optional(),
  steward: stewardsSchema.optional(),
  enabled: z.boolean().optional(),
  ...shapeOf(RULE_OPTIONS, 'rule'),
};

/** The options of every rule, none of which changes what it measures. */
export const COMMON_OPTIONS = Object.keys(COMMON);

const ROWS = { ...NARROWING, onEmpty: z.enum(['pass', 'fail']).optional() };

const SCOPING: Readonly<Record<Scoping, z.ZodRawShape>> = {
  none: {},
  rows: ROWS,
  groups: { ...ROWS, groupBy: groupBy.optional() },
};

type Args = z.output<z.ZodObject<typeof COMMON>> & ScopeArgs;

const KINDS = new Map(
  CHECKS.map((kind) => {
    const schema = z.strictObject({ ...kind.args.shape, ...SCOPING[kind.scoping], ...COMMON }) as z.ZodType<Args>;
    return [kind.kind, { kind, schema }];
  }),
);

export interface WrittenRule {
  readonly data: RuleData;
  /** The column whose method made it. */
  readonly column?: ColumnOperand | undefined;
  /** Its key in `rules`. */
  readonly key?: string | undefined;
  /** The policy that gave it, and how to start a message about its faults on this table. */
  readonly origin?: { readonly policy: string; readonly lead: string };
}

/** What a table gives its rules. */
export interface RuleSetting {
  readonly scope: Scope;
  /** The table's own options, parsed. */
  readonly table?: Options;
  readonly enabled?: boolean | undefined;
  /** `where` and `window`, as they were written. */
  readonly narrowing?: Options;
}

export interface ReadRule {
  /** Without its native form, which depends on the table's other rules. */
  readonly rule: Rule;
  readonly enabled: boolean;
  readonly stewards: readonly Steward[];
  readonly lowering: Lowering;
}

function isOwnQuery({ check, args }: RuleData): boolean {
  const [start = ''] = (args.value as { strings?: string[] } | undefined)?.strings ?? [];
  return check === 'metric' && /^\s*(?:SELECT|WITH)\b/i.test(start);
}

/** The rule, or undefined once its faults are reported. */
export function readRule(
  { data, column, key, origin }: WrittenRule,
  setting: RuleSetting,
  context: Context,
): ReadRule | undefined {
  const { problems } = context;
  const { check, at } = data;
  const known = KINDS.get(check);
  if (known === undefined) {
    problems.report(at, 'unknown-check', `This release has no check ${check}.`, 'Upgrade Snowsteward.');
    return undefined;
  }
  const { kind, schema } = known;
  const inherited = kind.scoping === 'none' || isOwnQuery(data) ? {} : setting.narrowing;
  // An anomaly's periods take the place of the table's window.
  const windowless = check === 'anomaly' && data.args.by !== undefined ? { window: undefined } : {};
  const own = Object.fromEntries(Object.entries(data.args).filter(([, value]) => value !== undefined));
  const operands = new Operands(context, column);
  const given = problems.attempt(at, () => operands.argsOf({ check, args: { ...inherited, ...windowless, ...own } }));
  const args = given && problems.parse(schema, given, at, check);
  const lowering = args && problems.attempt(at, () => lower(kind, args, operands, setting.scope));
  if (given === undefined || args === undefined || lowering === undefined) return undefined;

  const name = args.name ?? key ?? `${column?.name}.${lowering.reading.name ?? check}`;
  if ((lowering.lowered.valueSql?.text.length ?? 0) > MAX_VALUE_LENGTH) {
    const fix = 'Keep a long list of values in a table, and check it with references().';
    problems.report(at, 'too-large', `The rule ${name} comes to more than 400 KB of SQL.`, fix);
    return undefined;
  }
  const stewards = args.steward && context.stewards.resolve(args.steward, at);
  const levels = { rule: { ...args }, table: setting.table, config: context.defaults };
  const rule: Rule = {
    ...lowering.lowered,
    name,
    check,
    args: given,
    ...readOptions(RULE_OPTIONS, levels, placeOf(setting.scope, at, context)),
    stewards: stewards?.map((steward) => steward.name),
    policy: origin?.policy,
    at,
  };
  return { rule, enabled: args.enabled ?? setting.enabled ?? true, stewards: stewards ?? [], lowering };
}
