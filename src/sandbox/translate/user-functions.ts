import type { Call, Expr } from '../syntax/ast.js';
import { Cursor } from '../syntax/cursor.js';
import { compilationError, unsupported } from '../syntax/errors.js';
import { parseInParentheses } from '../syntax/operand.js';
import { isSemiStructured, type SqlType, TEXT, TIMESTAMP_LTZ } from '../syntax/types.js';
import { findNodes, findWindows } from '../syntax/walk.js';
import { containsAggregate } from './call.js';
import { cast, isTemporal } from './convert/cast.js';
import { isCoercible } from './convert/coerce.js';
import { jsonFromText, jsonText, MARKS, UNSHOWN } from './convert/variant.js';
import { instantOf } from './convert/zones.js';
import type { Environment, TranslatedQuery, UserFunction } from './environment.js';
import { translateValue } from './expression.js';
import { hosted } from './hosted.js';
import { translateSubquery } from './query.js';
import { widened } from './recursion.js';
import { convertColumns } from './relations.js';
import type { Scope } from './scope.js';
import { quote } from './storage.js';
import { invalidArguments, type Typed, typed } from './typed.js';

interface Bound {
  readonly definition: UserFunction;
  /** By the parameter's name, in order. */
  readonly values: ReadonlyMap<string, Typed>;
  /** Where the body is translated. */
  readonly scope: Scope;
}

const MAX_CALL_DEPTH = 20;
/** A window, or an aggregate of no column. Inside a function's query, it would read that query's rows. */
const OF_NEAREST_QUERY = /\b(?:count|sum)\((?:'\*'|\d+)\)| OVER \(/;

/** The body of a SQL function: an expression, or a query as a `subquery`. */
export function parseFunctionBody(body: string): Expr {
  if (/^\s*(?:BEGIN|DECLARE)\b/i.test(body)) throw unsupported('functions in Snowflake Scripting');
  const cursor = new Cursor(body);
  const [value, second] = parseInParentheses(cursor);
  // Not even a semicolon may follow.
  if (second || !cursor.atEnd()) throw cursor.unexpected();
  return value;
}

/** `SELECT a + 1` as `a + 1`, which can stand where DuckDB allows no subquery. */
function unwrapped(body: Expr): Expr {
  if (body.kind !== 'subquery' || body.query.body.kind !== 'select') return body;
  const { ctes, limit, offset, body: select } = body.query;
  const [item, other] = select.items;
  const clauses = [ctes[0], limit, offset, other, select.top, select.from, select.where, select.having, select.qualify];
  const windows = findWindows(item);
  return !item || clauses.some(Boolean) || containsAggregate(item) || windows.length > 0 ? body : item.value;
}

/** Names in a body are completed from the function's own schema. */
function environmentIn({ name }: UserFunction, env: Environment): Environment {
  const completed = (parts: readonly string[]): string[] => [...name.slice(0, Math.max(0, 3 - parts.length)), ...parts];
  return {
    ...env,
    relation: (parts) => env.relation(completed(parts)),
    userFunctions: (parts) => env.userFunctions(completed(parts)),
  };
}

/** Chooses the overload that needs the fewest conversions. Undefined if no function has the name. */
function bind(name: readonly string[], call: Call, scope: Scope): Bound | undefined {
  const overloads = scope.env.userFunctions(name);
  if (overloads.length === 0) return undefined;
  const given = call.args.map(({ value }) => translateValue(value, scope));
  const candidates = overloads.flatMap((definition) => {
    const places = definition.parameters.map((parameter, index) =>
      call.args.findIndex((arg, at) => (arg.name === undefined ? at === index : arg.name === parameter.name)),
    );
    const pairs = definition.parameters.flatMap((parameter, index) => {
      const value = given[places[index] ?? -1] ?? (parameter.default && translateValue(parameter.default, scope));
      return value && isCoercible(value.type, parameter.type) ? [{ parameter, value }] : [];
    });
    if (pairs.length < places.length || places.filter((place) => place >= 0).length < given.length) return [];
    return [
      { definition, pairs, cost: pairs.reduce((sum, pair) => sum + distance(pair.value.type, pair.parameter.type), 0) },
    ];
  });
  const [best] = candidates.sort((a, b) => a.cost - b.cost);
  if (!best) throw invalidArguments(name.join('.'), given);
  const { definition, pairs } = best;
  const functions = (scope.functions ?? 0) + 1;
  if (functions > MAX_CALL_DEPTH) {
    throw compilationError('002038', '42601', `Detected a cycle in SQL UDF: ${definition.name.join('.')}`);
  }
  const values = new Map(pairs.map(({ parameter, value }) => [parameter.name, fitted(value, parameter.type, scope)]));
  const { newAlias, nesting, lambdas } = scope;
  const env = environmentIn(definition, scope.env);
  return {
    definition,
    values,
    scope: { env, newAlias, nesting, lambdas, functions, ctes: new Map(), columns: [], parameters: values },
  };
}

function distance(from: SqlType, to: SqlType): number {
  return from.kind === to.kind ? 0 : to.kind === 'text' || to.kind === 'variant' ? 2 : 1;
}

/** A SQL function takes and gives a NUMBER as it is, whatever precision and scale it declares. */
function fitted(value: Typed, type: SqlType, { env }: Scope): Typed {
  return value.type.kind === 'number' && type.kind === 'number'
    ? value
    : cast(value, type.kind === 'text' ? widened(type) : type, env.timeZone);
}

function sqlBody({ name, language, body }: UserFunction): Expr {
  if (language !== 'SQL') throw unsupported(`the function ${name.join('.')}, which is written in ${language}`);
  return parseFunctionBody(body);
}

function forJavaScript(value: Typed, zone: string): string {
  const { kind } = value.type;
  if (isSemiStructured(value.type)) return jsonText(value.sql);
  if (isTemporal(value.type)) return `CAST(epoch_ms(${instantOf(value, zone)}) AS VARCHAR)`;
  return kind === 'binary' ? `hex(${value.sql})` : `CAST(${value.sql} AS VARCHAR)`;
}

function callJavaScript({ definition, values, scope }: Bound, returns: SqlType): Typed {
  const zone = scope.env.timeZone;
  const { name, parameters, body, strict } = definition;
  const program = {
    name: name.at(-1),
    parameters: parameters.map((each) => [each.name, each.type.kind]),
    returns: returns.kind,
    body,
    strict,
    zone,
    marks: { ...MARKS, unshown: UNSHOWN },
  };
  const args = `to_json(CAST([${[...values.values()].map((value) => forJavaScript(value, zone)).join(', ')}] AS VARCHAR[]))`;
  const text = hosted('callUserFunction', quote(JSON.stringify(program)), args);
  if (isSemiStructured(returns)) return typed(jsonFromText(text), returns);
  if (isTemporal(returns))
    return cast(typed(`make_timestamptz(CAST(${text} AS BIGINT) * 1000)`, TIMESTAMP_LTZ), returns, zone);
  return cast(typed(text, TEXT), returns, zone);
}

/** A SQL function's body takes the place of the call, as it does in Snowflake. */
export function callUserFunction(name: readonly string[], call: Call, scope: Scope): Typed | undefined {
  const bound = bind(name, call, scope);
  if (!bound) return undefined;
  const { definition } = bound;
  const { returns } = definition;
  if (returns.kind === 'table') throw compilationError('002141', '42601', `${name.join('.')} is a table function.`);
  if (scope.lambdas && definition.language !== 'SQL') {
    throw compilationError('002141', '42601', `A lambda cannot call ${name.join('.')}, as it is not written in SQL.`);
  }
  if (definition.language === 'JAVASCRIPT') return callJavaScript(bound, returns);
  const body = unwrapped(sqlBody(definition));
  const hasQuery = findNodes(body, (node) => 'query' in node).length > 0;
  if (hasQuery && [...bound.values.values()].some(({ sql }) => OF_NEAREST_QUERY.test(sql))) {
    throw unsupported('COUNT(*) or a window function as the argument of a function that holds a query');
  }
  return fitted(translateValue(body, bound.scope), returns, scope);
}

export function callUserTableFunction(name: readonly string[], call: Call, scope: Scope): TranslatedQuery | undefined {
  const bound = bind(name, call, scope);
  if (!bound) return undefined;
  const { returns } = bound.definition;
  const body = sqlBody(bound.definition);
  const query = body.kind === 'subquery' ? translateSubquery(body.query, bound.scope) : undefined;
  if (returns.kind !== 'table' || query?.columns.length !== returns.columns.length) {
    throw compilationError('002141', '42601', `${name.join('.')} does not give the columns of a table function.`);
  }
  const columns = returns.columns.map((column, at) => {
    const { type } = query.columns[at] ?? column;
    return type.kind === column.type.kind ? { ...column, type } : column;
  });
  return {
    ...convertColumns(
      query,
      columns.map(({ type }) => type),
      scope.env.timeZone,
    ),
    columns,
  };
}
