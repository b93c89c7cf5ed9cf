import type { Item } from '../schema.js';

export type Rule = Item<'rules'>;

/** Worst first, each with its colour. */
export const TONES = {
  Failed: 'bad',
  Error: 'broken',
  Warning: 'warn',
  Overdue: 'idle',
  Waiting: 'idle',
  Skipped: 'idle',
  Passed: 'good',
} as const;

export type Standing = keyof typeof TONES;
export const STANDINGS = Object.keys(TONES) as Standing[];

/** A pass that should have been followed by a newer result is not shown as a pass. */
export function standingOf({ status, severity, overdue }: Rule): Standing {
  if (status === 'PASSED') return overdue ? 'Overdue' : 'Passed';
  if (status === 'FAILED') return severity === 'warning' ? 'Warning' : 'Failed';
  return ({ ERROR: 'Error', SKIPPED: 'Skipped', WAITING: 'Waiting' } as const)[status];
}

export function severityRank(severity: string | null | undefined): number {
  return severity === 'critical' ? 0 : severity === 'warning' ? 2 : 1;
}

export function keyOf({ table, rule }: { table: string; rule: string }): string {
  return `${table}\n${rule}`;
}
