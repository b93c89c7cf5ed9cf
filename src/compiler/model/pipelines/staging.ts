// A gate's `against` and `schemas`.
import * as z from 'zod';
import { schemaOf, standInFor, type Staging } from '../../../shared/sql/staging.js';
import { refuse } from '../../checks/refusal.js';
import type { Context } from '../context.js';
import type { Table } from '../model.js';
import type { PipelineStep } from './model.js';

const names = z.record(z.string(), z.string());

export const STAGING = { against: z.union([z.string(), names]).optional(), schemas: names.optional() };

type Names = Readonly<Record<string, string>>;

function distinctPairs(option: string, pairs: readonly (readonly string[])[]): Names {
  const mapped = Object.fromEntries(pairs.map(([real = '', staged = '']) => [real, staged]));
  if (
    pairs.length === 0 ||
    Object.keys(mapped).length < pairs.length ||
    pairs.some(([real, staged]) => real === staged)
  ) {
    refuse('bad-staging', `\`${option}\` must map each name once, to another name.`, "Write { REAL: 'STAGED' }.");
  }
  return mapped;
}

/** Undefined for a gate on the real tables. It throws a Refusal. */
export function readStaging(
  { against, schemas }: { against?: string | Names; schemas?: Names },
  tables: readonly string[],
  context: Context,
): Staging | undefined {
  if (against === undefined && schemas === undefined) return undefined;
  if (context.config.leaveOut.includes('staging')) {
    refuse(
      'left-out',
      'The gate checks staged tables, and the config leaves that out.',
      'Take staging out of leaveOut.',
    );
  }
  if (typeof against === 'string' && tables.length > 1) {
    refuse('bad-staging', '`against` names one table, and the gate has several.', "Write against: { REAL: 'STAGED' }.");
  }
  const table = (name: string): string => context.objectName(name);
  const tablePairs =
    typeof against === 'string'
      ? [[...tables, table(against)]]
      : Object.entries(against ?? {}).map((pair) => pair.map(table));
  const schemaPairs = Object.entries(schemas ?? {}).map((pair) => pair.map((name) => context.schemaName(name)));
  return {
    against: against === undefined ? undefined : distinctPairs('against', tablePairs),
    schemas: schemas === undefined ? undefined : distinctPairs('schemas', schemaPairs),
  };
}

/** The gated tables, and those that their rules read. */
export function tablesReadFor(gated: readonly string[], tables: readonly Table[]): string[] {
  const rules = tables.filter(({ name }) => gated.includes(name)).flatMap((table) => table.rules);
  return [...new Set([...gated, ...rules.flatMap(({ reads }) => reads)])];
}

export function requireMatched({ against, schemas }: Staging = {}, read: readonly string[]): void {
  const known = read.flatMap((name) => [name, schemaOf(name)]);
  const idle = Object.keys({ ...against, ...schemas }).find((real) => !known.includes(real));
  if (idle !== undefined)
    refuse('bad-staging', `No rule of the gate reads ${idle}.`, 'Correct the name, or remove it.');
}

export function stagedTables({ action, tables: gated }: PipelineStep, tables: readonly Table[]): string[] {
  const staging = action.kind === 'gate' ? action.staging : undefined;
  return staging === undefined ? [] : tablesReadFor(gated, tables).flatMap((name) => standInFor(staging, name) ?? []);
}
