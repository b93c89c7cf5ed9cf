// The options of every rule that do not change what it measures. Their types for authors are in dsl/options.ts.
import * as z from 'zod';
import { label, link, prose } from '../checks/args.js';
import type { Severity } from '../../shared/contract/criteria.js';
import type { RuleOptions } from '../dsl/options.js';
import { option, type Option, type ValuesOf } from './option.js';
import { severity } from './stewards.js';

export const RULE_OPTIONS = {
  severity: option({
    schema: severity,
    levels: ['rule', 'table', 'config'],
    read: (given): Severity => given ?? 'error',
    stored: false,
    label: 'severity',
    show: (value) => value,
  }),
  suites: option({
    schema: z.array(label),
    levels: ['rule', 'table'],
    read: (given): readonly string[] => [...new Set(given)],
    stored: true,
    label: 'suites',
    show: (value, say) => say.list(value),
  }),
  description: option({
    schema: prose,
    levels: ['rule'],
    read: (given) => given,
    stored: false,
    label: 'description',
    show: (value) => value ?? 'none',
  }),
  runbook: option({
    schema: link,
    levels: ['rule', 'table'],
    read: (given) => given,
    stored: true,
    label: 'runbook',
    show: (value) => value ?? 'none',
  }),
} satisfies Partial<Record<keyof RuleOptions, Option>>;

export type RuleOptionValues = ValuesOf<typeof RULE_OPTIONS>;
