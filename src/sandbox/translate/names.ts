import type { Expr, ObjectName } from '../syntax/ast.js';
import { parseAll } from '../syntax/cursor.js';
import { compilationError, SnowflakeError } from '../syntax/errors.js';
import { BOOLEAN, NULL_TYPE, TEXT } from '../syntax/types.js';
import type { Environment, TypedValue, Variables } from './environment.js';
import { numberLiteral } from './literals.js';
import { decodeValue } from './results.js';
import { invalidIdentifier } from './scope.js';

export function boundValue(name: string, env: Environment): TypedValue {
  const value = env.bind(name);
  if (!value) throw compilationError('002049', '42601', `Bind variable :${name} not set.`);
  return value;
}

export function sessionValue(name: string, env: Environment): TypedValue {
  const value = env.sessionVariable(name);
  if (!value) throw compilationError('002211', '02000', `Session variable '$${name}' does not exist`);
  return value;
}

/** The value of a literal, bind or variable; undefined for whatever has to be computed. */
export function constantValue(expr: Expr, env: Environment, variables?: Variables): TypedValue | undefined {
  switch (expr.kind) {
    case 'null':
      return { type: NULL_TYPE, value: null };
    case 'boolean':
      return { type: BOOLEAN, value: expr.value };
    case 'string':
      return { type: TEXT, value: expr.value };
    case 'number': {
      const { type, constant = expr.text } = numberLiteral(expr.text);
      return { type, value: decodeValue(constant, type, env.timeZone) };
    }
    case 'bind':
      return boundValue(expr.name, env);
    case 'session-variable':
      return sessionValue(expr.name, env);
    case 'column':
      return variables?.(expr.parts);
    default:
      return undefined;
  }
}

/** The parts of a name written in text, such as `db.s."My table"`. */
export function parseName(text: string): string[] {
  try {
    return parseAll(text, (cursor) => cursor.qualifiedName());
  } catch (error) {
    if (error instanceof SnowflakeError) throw compilationError('000904', '42000', `invalid identifier '${text}'`);
    throw error;
  }
}

export function resolveName(name: ObjectName, env: Environment): readonly string[] {
  if (name.kind === 'name') return name.parts;
  if (name.value.kind === 'column') throw invalidIdentifier(name.value.parts);
  const text = constantValue(name.value, env)?.value;
  if (typeof text === 'string') return parseName(text);
  throw compilationError(
    '001003',
    '42000',
    'IDENTIFIER takes a string literal, a bind or a variable that holds a name.',
  );
}
