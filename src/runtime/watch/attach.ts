// Hand edits of DMF_METADATA take effect without anyone calling APPLY_DMFS.
import type { Home } from '../../contract/stored.js';
import { callWith } from '../db/execute.js';
import type { Part } from '../db/read-parts.js';
import type { Symptom } from './problems.js';

interface Applied {
  readonly problems?: readonly { readonly table: string; readonly rule?: string; readonly message: string }[];
}

/** The tables with a row that is switched on and not attached, or switched off and still attached. */
export function unappliedPart(home: Home): Part<{ readonly tableName: string }> {
  return {
    fields: { tableName: 'TABLE_NAME' },
    from: `(SELECT DISTINCT TABLE_NAME FROM ${home.schema}.DQ_RULE_ROWS
      WHERE (SOURCE = 'MANUAL' OR SPEC:native IS NOT NULL)
        AND ACTIVE <> EQUAL_NULL(UPPER(TRIM(WRITTEN:dmfAppliedFlag::VARCHAR)), 'Y'))`,
  };
}

export function applyDmfsTo(home: Home, tables: readonly string[]): Symptom[] {
  if (tables.length === 0) return [];
  const { problems = [] } = callWith(`${home.schema}.APPLY_DMFS`, { tables }) as Applied;
  return problems.map(({ table, rule, message }) => ({
    kind: 'DETACHED',
    object: table,
    severity: 'warning',
    detail: `${rule ?? 'A DMF'} could not be attached or detached: ${message}`,
    fix: `Mend the cause, then CALL ${home.schema}.APPLY_DMFS().`,
  }));
}
