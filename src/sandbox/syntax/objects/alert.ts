import type { Cursor } from '../cursor.js';
import { accountName, integer, parseProperties, parsePropertyChange, text } from './properties.js';
import type { Properties, PropertyChange } from './properties.js';
import { enclosedText, remainingText } from './source-text.js';

const READERS = {
  SCHEDULE: text,
  WAREHOUSE: accountName,
  COMMENT: text,
  CONFIG: text,
  RUNBOOK: text,
  SUSPEND_ALERT_AFTER_NUM_FAILURES: integer,
};

export interface AlertDefinition {
  readonly properties: Properties<typeof READERS>;
  readonly condition: string;
  readonly action: string;
}

export type AlertChange =
  | PropertyChange<typeof READERS>
  | { readonly kind: 'state'; readonly started: boolean }
  | { readonly kind: 'condition' | 'action'; readonly sql: string };

/** What follows the name in CREATE ALERT. */
export function parseAlertDefinition(cursor: Cursor): AlertDefinition {
  const properties = parseProperties(cursor, READERS, 'ALERT');
  cursor.expect('IF');
  const condition = cursor.parenthesized(parseCondition);
  cursor.expect('THEN');
  return { properties, condition, action: remainingText(cursor) };
}

/** What follows the name in ALTER ALERT. */
export function parseAlertChange(cursor: Cursor): AlertChange {
  const state = cursor.acceptOneOf('RESUME', 'SUSPEND');
  if (state) return { kind: 'state', started: state === 'RESUME' };
  if (cursor.accept('MODIFY', 'CONDITION')) return { kind: 'condition', sql: parseCondition(cursor) };
  if (cursor.accept('MODIFY', 'ACTION')) return { kind: 'action', sql: remainingText(cursor) };
  return parsePropertyChange(cursor, READERS, 'ALERT');
}

function parseCondition(cursor: Cursor): string {
  cursor.expect('EXISTS');
  return enclosedText(cursor);
}
