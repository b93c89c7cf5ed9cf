import type { Expr } from '../ast.js';
import type { Cursor } from '../cursor.js';
import { compilationError } from '../errors.js';
import { parseExpression } from '../expression.js';
import { type ExpectationDefinition, isComparison, parseExpectations } from './expectation.js';
import { boolean, oneOf, parseProperties, type Properties } from './properties.js';
import { textOf } from './source-text.js';

const READERS = {
  ANOMALY_DETECTION: boolean,
  SENSITIVITY: oneOf('LOW', 'MEDIUM', 'HIGH'),
  DATA_QUALITY_NOTIFICATION: boolean,
};

export type AssociationProperties = Properties<typeof READERS>;

/** `<dmf> ON ( ... )`. */
export interface MetricReference {
  readonly metric: readonly string[];
  readonly columns: readonly string[];
  readonly lambda?: string;
  readonly other?: { readonly table: readonly string[]; readonly columns: readonly string[] };
}

export interface AssociationDefinition extends MetricReference {
  readonly grouping?: { readonly columns: readonly string[]; readonly limit?: number };
  readonly filter?: string;
  readonly expectations: readonly ExpectationDefinition[];
  readonly role?: string;
  readonly properties: AssociationProperties;
}

export type AssociationChange = { readonly reference: MetricReference } & (
  | { readonly kind: 'state'; readonly suspended: boolean }
  | { readonly kind: 'add expectations' | 'modify expectations'; readonly expectations: ExpectationDefinition[] }
  | { readonly kind: 'drop expectations'; readonly names: readonly string[] }
  | { readonly kind: 'filter'; readonly filter?: string }
  | { readonly kind: 'set'; readonly properties: AssociationProperties }
);

export function parseMetricReference(cursor: Cursor): MetricReference {
  const metric = cursor.qualifiedName();
  cursor.expect('ON', '(');
  const columns: string[] = [];
  let last: Pick<MetricReference, 'lambda' | 'other'> | undefined;
  while (!last && !cursor.at(')')) {
    if (columns.length > 0) cursor.expect(',');
    if (cursor.accept('TABLE')) last = { other: cursor.parenthesized(parseOtherTable) };
    else if (cursor.keyword(1) === '->') last = { lambda: parseLambda(cursor, columns) };
    else columns.push(cursor.identifier());
  }
  cursor.expect(')');
  return { metric, columns, ...last };
}

/** One item of ADD DATA METRIC FUNCTION. */
export function parseAssociation(cursor: Cursor): AssociationDefinition {
  return {
    ...parseMetricReference(cursor),
    grouping: cursor.accept('WITHIN', 'GROUP') ? parseGrouping(cursor) : undefined,
    filter: cursor.accept('FILTER') ? cursor.parenthesized(parseFilter) : undefined,
    expectations: cursor.accept('EXPECTATION') ? parseExpectations(cursor) : [],
    role: cursor.accept('EXECUTE', 'AS', 'ROLE') ? cursor.identifier() : undefined,
    properties: parseProperties(cursor, READERS, 'DATA METRIC FUNCTION'),
  };
}

/** What follows MODIFY DATA METRIC FUNCTION. Only SUSPEND and RESUME come in lists. */
export function parseAssociationChanges(cursor: Cursor): AssociationChange[] {
  const reference = parseMetricReference(cursor);
  if (!cursor.at('SUSPEND') && !cursor.at('RESUME')) return [parseSingleChange(cursor, reference)];
  const state = (of: MetricReference): AssociationChange => ({
    kind: 'state',
    reference: of,
    suspended: oneOf('SUSPEND', 'RESUME')(cursor) === 'SUSPEND',
  });
  return [state(reference), ...(cursor.accept(',') ? cursor.list(() => state(parseMetricReference(cursor))) : [])];
}

function parseSingleChange(cursor: Cursor, reference: MetricReference): AssociationChange {
  if (cursor.accept('ADD', 'EXPECTATION')) {
    return { kind: 'add expectations', reference, expectations: parseExpectations(cursor) };
  }
  if (cursor.accept('MODIFY', 'EXPECTATION')) {
    return { kind: 'modify expectations', reference, expectations: parseExpectations(cursor) };
  }
  if (cursor.accept('DROP', 'EXPECTATION')) {
    return { kind: 'drop expectations', reference, names: cursor.list(() => cursor.identifier()) };
  }
  if (cursor.accept('FILTER')) {
    const filter = cursor.parenthesized(() => (cursor.at(')') ? undefined : parseFilter(cursor)));
    return { kind: 'filter', reference, filter };
  }
  cursor.expect('SET');
  return { kind: 'set', reference, properties: parseProperties(cursor, READERS, 'DATA METRIC FUNCTION') };
}

function parseColumns(cursor: Cursor): string[] {
  return cursor.parenthesized(() => cursor.list(() => cursor.identifier()));
}

function parseOtherTable(cursor: Cursor): MetricReference['other'] {
  return { table: cursor.qualifiedName(), columns: parseColumns(cursor) };
}

function parseGrouping(cursor: Cursor): AssociationDefinition['grouping'] {
  return { columns: parseColumns(cursor), limit: cursor.accept('GROUP', 'LIMIT') ? cursor.integer() : undefined };
}

function parseFilter(cursor: Cursor): string {
  const start = cursor.position;
  const filter = textOf(cursor, parseExpression);
  for (let back = start - cursor.position; back < 0; back++) {
    if (cursor.keyword(back) !== 'SELECT') continue;
    throw compilationError('001003', '42000', 'The FILTER of a data metric function cannot contain a subquery.');
  }
  return filter;
}

function parseLambda(cursor: Cursor, columns: readonly string[]): string {
  const parameter = cursor.identifier();
  if (parameter !== columns[0]) throw invalidLambda(`its parameter ${parameter} is not the name of the column`);
  cursor.expect('->');
  return parseAcceptedValues(cursor, parameter);
}

/** The body of an ACCEPTED_VALUES lambda, held to the operators that Snowflake lists for it. */
export function parseAcceptedValues(cursor: Cursor, column: string): string {
  const isAllowed = (expr: Expr): boolean => {
    if (expr.kind === 'column') return expr.parts.length === 1 && expr.parts[0] === column;
    if (expr.kind === 'not' || expr.kind === 'is-null') return isAllowed(expr.operand);
    if (expr.kind === 'negate') return expr.operand.kind === 'number';
    if (expr.kind === 'and' || expr.kind === 'or') return expr.operands.every(isAllowed);
    if (expr.kind === 'in') return [expr.operand, ...expr.items].every(isAllowed);
    if (expr.kind === 'binary') return isComparison(expr.operator) && isAllowed(expr.left) && isAllowed(expr.right);
    if (expr.kind !== 'call') return ['null', 'boolean', 'number', 'string'].includes(expr.kind);
    const isLike = expr.name.kind === 'name' && expr.name.parts.join('.') === 'LIKE';
    return isLike && expr.args.every((arg) => isAllowed(arg.value));
  };
  return textOf(cursor, () => {
    if (isAllowed(parseExpression(cursor))) return;
    throw invalidLambda(`it may only test ${column} against constants with comparisons, LIKE, IN and IS NULL`);
  });
}

function invalidLambda(why: string): Error {
  return compilationError('001003', '42000', `Invalid lambda expression for ACCEPTED_VALUES: ${why}.`);
}
