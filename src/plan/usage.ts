import { webhooksOf, type Usage, type Webhook } from '../sql/grants.js';
import { canonicalName } from '../sql/names.js';
import type { Plan } from './plan.js';

export function usageOf({ home, warehouse, tables }: Plan): Usage {
  return {
    home,
    warehouse: warehouse === undefined ? undefined : canonicalName([warehouse]),
    native: tables.some(({ engine }) => engine === 'dmf'),
    tables: tables.flatMap(({ name, rules }) => [name, ...rules.flatMap(({ spec }) => spec.reads ?? [])]),
    extra: [],
  };
}

export function integrationsOf({ settings, tables }: Plan): { email?: string; webhooks: readonly Webhook[] } {
  if (settings.notify === 'none') return { webhooks: [] };
  const stewards = [...settings.stewards, ...settings.operator, ...tables.flatMap(({ spec }) => spec.stewards)];
  return { email: settings.emailIntegration, webhooks: webhooksOf(stewards) };
}
