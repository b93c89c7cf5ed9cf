import { webhooksOf, type Usage, type Webhook } from '../sql/grants.js';
import { canonicalName } from '../sql/names.js';
import { pipelineGrants } from './pipelines/grants.js';
import type { Plan } from './plan.js';

export function usageOf(plan: Plan): Usage {
  const { home, warehouse, tables } = plan;
  return {
    home,
    warehouse: warehouse === undefined ? undefined : canonicalName([warehouse]),
    native: tables.some(({ engine }) => engine === 'dmf'),
    tables: tables.flatMap(({ name, rules }) => [name, ...rules.flatMap(({ spec }) => spec.reads ?? [])]),
    extra: pipelineGrants(plan),
  };
}

export function integrationsOf({ settings, tables, pipelines }: Plan): {
  email?: string;
  webhooks: readonly Webhook[];
} {
  if (settings.notify === 'none') return { webhooks: [] };
  const stewards = [
    ...settings.stewards,
    ...settings.operator,
    ...[...tables, ...pipelines].flatMap(({ spec }) => spec.stewards),
  ];
  return { email: settings.emailIntegration, webhooks: webhooksOf(stewards) };
}
