// A metric as the argument of another check.
import * as z from 'zod';
import { readAs } from './args.js';
import { allOf } from './conditions.js';
import { METRICS, type Quantity } from './metrics.js';
import { asOperand, tableOperand } from './operands.js';
import { refusalsOf } from './issues.js';
import { describeNarrowing, narrowed, NARROWING, type Scope } from './scope.js';

export interface InnerMetric {
  readonly kind: 'metric';
  /** Canonical, if its arguments tell. */
  readonly table: string | undefined;
  /** Its own narrowing is in the measure's `where`. */
  quantity(scope: Scope): Quantity;
}

const COMMON = { ...NARROWING, of: tableOperand.optional() };

const SCHEMAS = new Map(
  METRICS.map((kind) => [kind.kind, { kind, schema: z.strictObject({ ...kind.operands, ...COMMON }) }]),
);

function tableOf(operand: unknown): string | undefined {
  const expression = asOperand(operand, 'expression');
  return (asOperand(operand, 'column') ?? (expression?.hasSelect === false ? expression.columns[0] : undefined))?.table;
}

export function readMetric(given: unknown): InnerMetric | undefined {
  const rule = asOperand(given, 'rule');
  const found = SCHEMAS.get(rule?.check ?? '');
  if (rule === undefined || found === undefined) return undefined;
  const parsed = found.schema.safeParse(rule.args, { reportInput: true });
  if (!parsed.success) throw refusalsOf(parsed.error, found.schema, `the inner ${rule.check}`)[0] as Error;
  const args = parsed.data;
  return {
    kind: 'metric',
    table: args.of?.name ?? Object.values(args).map(tableOf).find(Boolean),
    quantity(scope) {
      const where = narrowed(args, scope);
      const quantity = found.kind.quantity(args as never, { ...scope, where: allOf(scope.where, where) });
      const noun = [quantity.noun, ...describeNarrowing(args, scope)].join(' ');
      return { ...quantity, measure: { ...quantity.measure, where }, noun };
    },
  };
}

export const innerMetric = readAs('bad-metric', 'Give a metric without bounds, such as check.rowCount().', readMetric);
