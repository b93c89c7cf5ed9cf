import type { Call, Expr } from '../syntax/ast.js';
import { compilationError, unsupported } from '../syntax/errors.js';
import { invalidInValues, translateValue } from './expression.js';
import { coerceArguments, type Definition, type Invocation, parameterAt } from './functions/definition.js';
import { FUNCTIONS } from './functions/index.js';
import { textLiteral, valueLiteral } from './literals.js';
import { resolveName } from './names.js';
import { overClause } from './over.js';
import type { Scope } from './scope.js';
import { expandStar } from './star.js';
import { sharing, type Typed } from './typed.js';
import { translateHigherOrder } from './lambdas.js';
import { callUserFunction } from './user-functions.js';
import { checkAggregation } from './window-rules.js';

const NOT_IN_VALUES = ['UUID_STRING', 'RANDOM'];

/** Whether an aggregate of the expression's own query level is in it. */
export function containsAggregate(node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return false;
  const expr = node as Expr;
  if (expr.kind === 'call' && expr.name.kind === 'name' && !expr.over) {
    if (FUNCTIONS.get(expr.name.parts.join('.'))?.role === 'aggregate') return true;
  }
  return Object.entries(node).some(([key, child]) => key !== 'query' && containsAggregate(child));
}

function inOrder(name: string, { args }: Call, { names = [] }: Definition): Expr[] {
  return args.map((arg, index) => {
    const found = arg.name === undefined ? arg : args.find((each) => each.name === names[index]);
    if (!found) throw unsupported(`these named arguments of ${name}`);
    return found.value;
  });
}

function translateArguments(name: string, call: Call, definition: Definition, scope: Scope): Typed[] {
  return inOrder(name, call, definition).flatMap((value, index) => {
    if (value.kind === 'column' && parameterAt(definition, index) === 'part')
      return [textLiteral(value.parts.join('.'))];
    if (value.kind !== 'star') return [translateValue(value, scope)];
    if (
      name === 'COUNT' &&
      value.qualifier.length + value.exclude.length === 0 &&
      value.ilike === undefined &&
      !call.distinct
    )
      return [textLiteral('*')];
    const withNames = name.startsWith('OBJECT_CONSTRUCT');
    return expandStar(value, scope).flatMap((column) =>
      withNames ? [textLiteral(column.name), column.value] : [column.value],
    );
  });
}

function checkModifiers(name: string, call: Call, { role, ordered }: Pick<Definition, 'role' | 'ordered'>): void {
  const invalid = (detail: string): Error => compilationError('002062', '42601', detail);
  if (role === 'scalar' && call.over) throw invalid(`Invalid function type [${name}] for window function.`);
  if (role !== 'aggregate' && call.distinct) throw invalid(`invalid use of 'distinct' for function '${name}'`);
  if (role !== 'window' && call.ignoreNulls) throw invalid(`Function ${name} does not support IGNORE NULLS.`);
  if (!ordered && call.withinGroup) throw invalid(`Function ${name} does not support WITHIN GROUP clause.`);
  if (role === 'window' && !call.over) throw invalid(`Missing window specification for function [${name}].`);
  if (role !== 'scalar') checkAggregation(name, call);
}

export function translateCall(call: Call, scope: Scope): Typed {
  const { env } = scope;
  const parts = resolveName(call.name, env);
  const name = parts.join('.');
  const definition = FUNCTIONS.get(name);
  if (!definition) {
    const own = translateHigherOrder(name, call, scope) ?? callUserFunction(parts, call, scope);
    if (own) {
      checkModifiers(name, call, { role: 'scalar' });
      return own;
    }
    const value = env.scalarFunction(parts, call.args);
    if (!value) throw unsupported(`the function ${name}`);
    return valueLiteral(value, env.timeZone);
  }
  checkModifiers(name, call, definition);
  if (scope.inValues && (definition.role !== 'scalar' || NOT_IN_VALUES.includes(name))) throw invalidInValues(name);
  if (scope.lambdas && definition.role !== 'scalar') {
    throw compilationError('002035', '42601', `A lambda cannot call the aggregate or window function ${name}.`);
  }
  const isPlainAggregate = definition.role === 'aggregate' && !call.over;
  const inner = isPlainAggregate ? { ...scope, groupedByKey: undefined, aliasesFirst: false } : scope;
  const given = translateArguments(name, call, definition, inner);
  const overload = given[0]?.type.kind === 'binary' ? (definition.ofBinary ?? definition) : definition;
  const args = coerceArguments(name, overload, given, env.timeZone);
  const invocation: Invocation = {
    name,
    env,
    zone: env.timeZone,
    call,
    over: call.over ? overClause(call.over, scope) : '',
    withinGroup: (call.withinGroup ?? []).map((ordering) => ({
      ...ordering,
      value: translateValue(ordering.value, inner),
    })),
  };
  if (definition.role !== 'scalar' || definition.lazy) return overload.build(invocation, ...args);
  return sharing(args, (...shared) => overload.build(invocation, ...shared));
}
