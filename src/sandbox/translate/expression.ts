import type { Expr } from '../syntax/ast.js';
import { compilationError, unsupported } from '../syntax/errors.js';
import { BOOLEAN, isSemiStructured, TEXT, TIMESTAMP_NTZ } from '../syntax/types.js';
import { arithmetic } from './arithmetic.js';
import { addInterval } from './calendar.js';
import { translateCall } from './call.js';
import { cast, isTemporal, tryCast } from './convert/cast.js';
import { asNumeric, asPredicate, isCoercible } from './convert/coerce.js';
import { comparable, compare } from './convert/keys.js';
import { choose } from './functions/conditional.js';
import { member } from './functions/semi-structured.js';
import { areBytes, concatenate } from './functions/string.js';
import { booleanLiteral, NULL, numberLiteral, textLiteral, valueLiteral } from './literals.js';
import { boundValue, resolveName, sessionValue } from './names.js';
import { grouped, invalidIdentifier, isQualifiedBy, resolveColumn, type Scope } from './scope.js';
import { exists, quantified, scalarSubquery } from './subquery.js';
import { condition, invalidArguments, sharing, type Typed, typed } from './typed.js';

type Of<Kind extends Expr['kind']> = Extract<Expr, { kind: Kind }>;

const MAX_DEPTH = 450;
// Aliases that each use the one before twice double in size at every step.
const MAX_SQL_LENGTH = 32 * 1024 * 1024;

export function translateValue(expr: Expr, scope: Scope): Typed {
  if (++scope.nesting.depth > MAX_DEPTH) throw unsupported(`expressions more than ${MAX_DEPTH} operations deep`);
  const value = translateNode(expr, scope);
  scope.nesting.depth--;
  if (value.sql.length > MAX_SQL_LENGTH) throw unsupported('an expression this large');
  if (scope.inValues && isSemiStructured(value.type)) throw invalidInValues(value.type.kind.toUpperCase());
  return grouped(value, scope);
}

export function translatePredicate(expr: Expr, scope: Scope): string {
  return asPredicate(translateValue(expr, scope), scope.env.timeZone);
}

export function invalidInValues(what: string): Error {
  return compilationError('002014', '22000', `Invalid expression [${what}] in VALUES clause`);
}

function translateNode(expr: Expr, scope: Scope): Typed {
  const { env } = scope;
  switch (expr.kind) {
    case 'null':
      return NULL;
    case 'boolean':
      return booleanLiteral(expr.value);
    case 'number':
      return numberLiteral(expr.text);
    case 'string':
      return textLiteral(expr.value);
    case 'bind':
      return valueLiteral(boundValue(expr.name, env), env.timeZone);
    case 'session-variable':
      return valueLiteral(sessionValue(expr.name, env), env.timeZone);
    case 'column':
      return named(expr.parts, scope);
    case 'identifier':
      return named(resolveName(expr, env), scope);
    case 'position':
      return atPosition(expr, scope);
    case 'negate':
      return negate(translateValue(expr.operand, scope), env.timeZone);
    case 'not':
      return condition(`NOT ${truthOf(expr.operand, 'NOT', scope)}`);
    case 'and':
    case 'or': {
      const inner = expr.kind === 'or' ? { ...scope, underOr: true } : scope;
      return condition(expr.operands.map((operand) => truthOf(operand, expr.kind, inner)).join(` ${expr.kind} `));
    }
    case 'concat':
      return concatenation(expr.operands, scope);
    case 'binary':
      return binary(expr, scope);
    case 'is-null':
      return condition(`${translateValue(expr.operand, scope).sql} IS NULL`);
    case 'in':
      return inList(expr, scope);
    case 'between':
      return between(expr, scope);
    case 'case':
      return caseOf(expr, scope);
    case 'cast':
      return (expr.lenient ? tryCast : cast)(translateValue(expr.operand, scope), expr.type, env.timeZone);
    case 'path':
      return sharing([translateValue(expr.operand, scope), translateValue(expr.step, scope)], member);
    case 'call':
      return scope.computed?.get(expr) ?? translateCall(expr, scope);
    case 'subquery':
      return scope.computed?.get(expr) ?? scalarSubquery(expr.query, scope);
    case 'exists':
      return exists(expr.query, scope);
    case 'quantified':
      return quantified(expr, scope);
    case 'lambda':
      throw unsupported('a lambda outside FILTER, TRANSFORM and REDUCE');
    case 'interval':
      throw unsupported('an INTERVAL that is not added to or taken from a date or time');
    case 'row':
    case 'star':
    case 'default':
      throw compilationError('001003', '42000', `A ${expr.kind.toUpperCase()} expression is not allowed here.`);
  }
}

function named(parts: readonly string[], scope: Scope): Typed {
  const parameter = parts.length === 1 ? scope.parameters?.get(parts.join()) : undefined;
  if (parameter) return parameter;
  const variable = scope.variables?.(parts);
  return variable ? valueLiteral(variable, scope.env.timeZone) : resolveColumn(scope, parts);
}

function atPosition({ qualifier, position }: Of<'position'>, scope: Scope): Typed {
  const column = scope.columns.filter((candidate) => isQualifiedBy(candidate, qualifier))[position - 1];
  if (!column) throw invalidIdentifier([...qualifier, `$${position}`]);
  return column.value;
}

function negate(value: Typed, zone: string): Typed {
  const number = asNumeric(value, zone);
  if (!number) throw invalidArguments('NEGATE', [value]);
  if (number.type.kind !== 'number' || number.constant === undefined) return typed(`(- ${number.sql})`, number.type);
  return numberLiteral(`-${number.constant}`.replace('--', ''));
}

function truthOf(expr: Expr, operator: string, scope: Scope): string {
  const value = translateValue(expr, scope);
  if (!isCoercible(value.type, BOOLEAN)) throw invalidArguments(operator.toUpperCase(), [value]);
  return cast(value, BOOLEAN, scope.env.timeZone).sql;
}

function concatenation(operands: readonly Expr[], scope: Scope): Typed {
  const values = operands.map((operand) => translateValue(operand, scope));
  if (!areBytes(values) && !values.every((value) => isCoercible(value.type, TEXT)))
    throw invalidArguments('||', values);
  return concatenate(values, scope.env.timeZone);
}

export function rowOf(expr: Expr, scope: Scope): Typed[] {
  return (expr.kind === 'row' ? expr.operands : [expr]).map((operand) => translateValue(operand, scope));
}

/** DuckDB finds two NULLs equal inside rows, so rows are compared part by part. */
function equalRows(left: readonly Typed[], right: readonly Typed[], zone: string): string {
  if (left.length !== right.length) throw invalidArguments('=', [...left, ...right]);
  return `(${left.map((value, index) => compare(value, '=', right[index] ?? NULL, zone)).join(' AND ')})`;
}

function withInterval(operand: Expr, { text, isDayTime }: Of<'interval'>, operator: string, scope: Scope): Typed {
  const value = translateValue(operand, scope);
  if (value.type.kind === 'null') return value;
  if (!isTemporal(value.type) || (operator !== '+' && operator !== '-')) throw invalidArguments(operator, [value]);
  const zone = scope.env.timeZone;
  const start = isDayTime && value.type.kind === 'date' ? cast(value, TIMESTAMP_NTZ, zone) : value;
  return addInterval(start, text, operator === '+' ? 1 : -1, zone);
}

function binary({ left, operator, right }: Of<'binary'>, scope: Scope): Typed {
  const zone = scope.env.timeZone;
  if (right.kind === 'interval') return withInterval(left, right, operator, scope);
  if (left.kind === 'interval' && operator === '+') return withInterval(right, left, operator, scope);
  if (left.kind === 'row') {
    if (operator !== '=' && operator !== '<>') throw unsupported(`comparing rows with ${operator}`);
    return condition(`${operator === '=' ? '' : 'NOT '}${equalRows(rowOf(left, scope), rowOf(right, scope), zone)}`);
  }
  const [a, b] = [translateValue(left, scope), translateValue(right, scope)];
  if (operator === '+' || operator === '-' || operator === '*' || operator === '/' || operator === '%') {
    return arithmetic(a, operator, b, zone);
  }
  return typed(compare(a, operator, b, zone), BOOLEAN);
}

function inList({ operand, items }: Of<'in'>, scope: Scope): Typed {
  const zone = scope.env.timeZone;
  const row = rowOf(operand, scope);
  if (row.length > 1) return condition(items.map((item) => equalRows(row, rowOf(item, scope), zone)).join(' OR '));
  const [key, ...keys] = comparable([...row, ...items.map((item) => translateValue(item, scope))], 'equality', zone);
  return condition(`${key} IN (${keys.join(', ')})`);
}

function between({ operand, low, high }: Of<'between'>, scope: Scope): Typed {
  const values = [operand, low, high].map((part) => translateValue(part, scope));
  const [key, from, to] = comparable(values, 'order', scope.env.timeZone);
  return condition(`${key} BETWEEN ${from} AND ${to}`);
}

function caseOf({ operand, branches, otherwise }: Of<'case'>, scope: Scope): Typed {
  const zone = scope.env.timeZone;
  const results = branches.map(({ then }) => translateValue(then, scope));
  const fallback = otherwise ? translateValue(otherwise, scope) : NULL;
  if (!operand)
    return choose(
      branches.map(({ when }) => translatePredicate(when, scope)),
      results,
      fallback,
      zone,
    );
  const candidates = [operand, ...branches.map(({ when }) => when)].map((part) => translateValue(part, scope));
  const [subject, ...keys] = comparable(candidates, 'equality', zone);
  return choose(keys, results, fallback, zone, subject);
}
