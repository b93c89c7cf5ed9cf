import type { Expr, ObjectName } from '../ast.js';
import { parseObjectName } from '../call.js';
import type { Cursor } from '../cursor.js';
import { compilationError, unsupported } from '../errors.js';
import { parseExpression } from '../expression.js';
import { isComparison } from './expectation.js';
import { accountName, boolean, integer, oneOf, parseProperties, parsePropertyChange, text } from './properties.js';
import type { Properties, PropertyChange } from './properties.js';
import { remainingText, textOf } from './source-text.js';

export const WAREHOUSE_SIZES = ['XSMALL', 'SMALL', 'MEDIUM', 'LARGE', 'XLARGE', 'XXLARGE'];

const size = (cursor: Cursor): string => oneOf(...WAREHOUSE_SIZES, 'X2LARGE')(cursor).replace('X2', 'XX');

/** The session parameters that the sandbox lets a task set for its runs. */
export const SESSION_PARAMETERS = {
  TIMEZONE: text,
  QUERY_TAG: text,
  AUTOCOMMIT: boolean,
  STATEMENT_TIMEOUT_IN_SECONDS: integer,
  TIMESTAMP_TYPE_MAPPING: text,
  TIMESTAMP_INPUT_FORMAT: text,
  USE_CACHED_RESULT: boolean,
};

const READERS = {
  ...SESSION_PARAMETERS,
  WAREHOUSE: accountName,
  USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE: size,
  SCHEDULE: text,
  CONFIG: text,
  OVERLAP_POLICY: oneOf('NO_OVERLAP', 'ALLOW_CHILD_OVERLAP', 'ALLOW_ALL_OVERLAP'),
  ALLOW_OVERLAPPING_EXECUTION: boolean,
  USER_TASK_TIMEOUT_MS: integer,
  SUSPEND_TASK_AFTER_NUM_FAILURES: integer,
  ERROR_INTEGRATION: accountName,
  SUCCESS_INTEGRATION: accountName,
  LOG_LEVEL: oneOf('TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL', 'OFF'),
  COMMENT: text,
  FINALIZE: parseObjectName,
  TASK_AUTO_RETRY_ATTEMPTS: integer,
  USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS: integer,
  TARGET_COMPLETION_INTERVAL: text,
  SERVERLESS_TASK_MIN_STATEMENT_SIZE: size,
  SERVERLESS_TASK_MAX_STATEMENT_SIZE: size,
};

const WHEN_FUNCTIONS = ['SYSTEM$STREAM_HAS_DATA', 'SYSTEM$GET_PREDECESSOR_RETURN_VALUE'];
const PREVIEW_FUNCTIONS = ['SYSTEM$PREDECESSORS_STATE', 'SYSTEM$TASK_COMPLETION_STATE'];

export type TaskProperties = Properties<typeof READERS>;

export interface TaskDefinition {
  readonly properties: TaskProperties;
  readonly after: readonly ObjectName[];
  readonly when?: string;
  readonly body: string;
}

export type TaskChange =
  | PropertyChange<typeof READERS>
  | { readonly kind: 'state'; readonly started: boolean }
  | { readonly kind: 'add after' | 'remove after'; readonly tasks: readonly ObjectName[] }
  | { readonly kind: 'body'; readonly body: string }
  | { readonly kind: 'when'; readonly when?: string };

export interface TaskExecution {
  readonly config?: string;
  readonly retry: boolean;
  readonly wait: boolean;
}

/** What follows the name in CREATE TASK. */
export function parseTaskDefinition(cursor: Cursor): TaskDefinition {
  const properties = parseProperties(cursor, READERS, 'TASK');
  const after = cursor.accept('AFTER') ? cursor.list(parseObjectName) : [];
  if (cursor.accept('EXECUTE', 'AS', 'USER')) cursor.identifier();
  const when = cursor.accept('WHEN') ? parseWhen(cursor) : undefined;
  cursor.expect('AS');
  return { properties, after, when, body: remainingText(cursor) };
}

/** What follows the name in ALTER TASK. */
export function parseTaskChange(cursor: Cursor): TaskChange {
  const state = cursor.acceptOneOf('RESUME', 'SUSPEND');
  if (state) return { kind: 'state', started: state === 'RESUME' };
  if (cursor.accept('ADD', 'AFTER')) return { kind: 'add after', tasks: cursor.list(parseObjectName) };
  if (cursor.accept('REMOVE', 'AFTER')) return { kind: 'remove after', tasks: cursor.list(parseObjectName) };
  if (cursor.accept('REMOVE', 'WHEN')) return { kind: 'when' };
  if (cursor.accept('MODIFY', 'WHEN')) return { kind: 'when', when: parseWhen(cursor) };
  if (cursor.accept('MODIFY', 'AS')) return { kind: 'body', body: remainingText(cursor) };
  return parsePropertyChange(cursor, READERS, 'TASK');
}

/** What follows the name in EXECUTE TASK. */
export function parseTaskExecution(cursor: Cursor): TaskExecution {
  if (cursor.at('RETRY', 'GRAPH')) throw unsupported('EXECUTE TASK ... RETRY GRAPH RUN GROUP');
  if (cursor.accept('RETRY', 'LAST')) return { retry: true, wait: false };
  const config = cursor.accept('USING', 'CONFIG', '=') ? cursor.string() : undefined;
  return { config, retry: false, wait: cursor.accept('AWAIT') };
}

function parseWhen(cursor: Cursor): string {
  return textOf(cursor, () => checkWhen(parseExpression(cursor)));
}

// No warehouse evaluates WHEN, so it takes little more than comparisons of two functions' results.
function checkWhen(expr: Expr): void {
  if (expr.kind === 'string' || expr.kind === 'number' || expr.kind === 'boolean' || expr.kind === 'null') return;
  if (expr.kind === 'not' || expr.kind === 'cast' || expr.kind === 'negate') return checkWhen(expr.operand);
  if (expr.kind === 'and' || expr.kind === 'or') return expr.operands.forEach(checkWhen);
  if (expr.kind === 'binary' && isComparison(expr.operator)) return [expr.left, expr.right].forEach(checkWhen);
  if (expr.kind === 'call' && expr.name.kind === 'name') {
    const name = expr.name.parts.join('.');
    if (PREVIEW_FUNCTIONS.includes(name)) throw unsupported(name);
    if (WHEN_FUNCTIONS.includes(name)) return expr.args.forEach((arg) => checkWhen(arg.value));
  }
  throw compilationError(
    '091410',
    '42601',
    `Invalid expression for task condition expression. Expecting one of the following: [${WHEN_FUNCTIONS.join(', ')}]`,
  );
}
