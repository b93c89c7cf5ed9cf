import type { Comparison, Expr } from '../ast.js';
import type { Cursor } from '../cursor.js';
import { compilationError } from '../errors.js';
import { parseExpression } from '../expression.js';

type Operand = 'VALUE' | number | null;

/** The little that an expectation may say about VALUE. */
export type ValueTest =
  | { readonly kind: 'and' | 'or'; readonly tests: readonly ValueTest[] }
  | { readonly kind: 'not'; readonly test: ValueTest }
  | { readonly kind: Comparison | 'EQUAL_NULL'; readonly left: Operand; readonly right: Operand };

export interface ExpectationDefinition {
  readonly name: string;
  readonly expression: string;
  readonly test: ValueTest;
}

/** `name ( expression ) [, name ( expression ) ...]`. A comma before anything else is left unread. */
export function parseExpectations(cursor: Cursor): ExpectationDefinition[] {
  const expectations = [parseExpectation(cursor)];
  while (cursor.at(',') && cursor.keyword(2) === '(') {
    cursor.next();
    expectations.push(parseExpectation(cursor));
  }
  return expectations;
}

function parseExpectation(cursor: Cursor): ExpectationDefinition {
  const name = cursor.identifier();
  return cursor.parenthesized(() => {
    const start = cursor.position;
    const expr = parseExpression(cursor);
    return { name, expression: cursor.textSince(start), test: toTest(expr) };
  });
}

function toTest(expr: Expr): ValueTest {
  if (expr.kind === 'and' || expr.kind === 'or') return { kind: expr.kind, tests: expr.operands.map(toTest) };
  if (expr.kind === 'not') return { kind: 'not', test: toTest(expr.operand) };
  if (expr.kind === 'binary' && isComparison(expr.operator)) return compare(expr.operator, expr.left, expr.right);
  if (expr.kind === 'between') {
    return { kind: 'and', tests: [compare('>=', expr.operand, expr.low), compare('<=', expr.operand, expr.high)] };
  }
  if (expr.kind === 'call' && expr.name.kind === 'name' && expr.name.parts.join('.') === 'EQUAL_NULL') {
    const [left, right, extra] = expr.args;
    if (left && right && !extra) return compare('EQUAL_NULL', left.value, right.value);
  }
  throw invalid();
}

export function isComparison(operator: string): operator is Comparison {
  return /[=<>]/.test(operator);
}

function compare(kind: Comparison | 'EQUAL_NULL', left: Expr, right: Expr): ValueTest {
  const test = { kind, left: toOperand(left), right: toOperand(right) };
  if (test.left !== 'VALUE' && test.right !== 'VALUE') throw invalid();
  return test;
}

function toOperand(expr: Expr): Operand {
  if (expr.kind === 'null') return null;
  if (expr.kind === 'number') return Number(expr.text);
  if (expr.kind === 'negate' && expr.operand.kind === 'number') return -Number(expr.operand.text);
  if (expr.kind === 'column' && expr.parts.join('.') === 'VALUE') return 'VALUE';
  throw invalid();
}

function invalid(): Error {
  const detail = 'Invalid expectation expression: it may only compare VALUE with numbers, joined by AND, OR and NOT.';
  return compilationError('001003', '42000', detail);
}
