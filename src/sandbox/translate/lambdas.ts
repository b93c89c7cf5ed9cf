import type { Call, Expr } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { ARRAY, type SqlType, typeName, VARIANT } from '../syntax/types.js';
import { findNodes } from '../syntax/walk.js';
import { cast } from './convert/cast.js';
import { asPredicate, commonType } from './convert/coerce.js';
import { asElement, definedOf, elementsOf } from './convert/variant.js';
import { translateValue } from './expression.js';
import { MAX_TYPE_PASSES, widened } from './recursion.js';
import type { Scope } from './scope.js';
import { invalidArguments, sharing, stored, type Typed, typed } from './typed.js';
import { NULL } from './literals.js';

type Lambda = Extract<Expr, { kind: 'lambda' }>;

/** `list` is the array's elements, and `item` the name that DuckDB's lambda gives to one. */
type HigherOrder = (list: string, item: string, lambda: Lambda, scope: Scope, start: Typed) => Typed;

function bodyOf({ parameters, body }: Lambda, values: readonly Typed[], scope: Scope): Typed {
  const bound = new Map(scope.parameters);
  values.forEach((value, index) => {
    const { name = '', type = value.type } = parameters[index] ?? {};
    bound.set(name, cast(value, type, scope.env.timeZone));
  });
  return translateValue(body, { ...scope, parameters: bound });
}

function valueOf(item: string): Typed {
  return typed(definedOf(item), VARIANT);
}

const filter: HigherOrder = (list, item, lambda, scope) => {
  const test = asPredicate(bodyOf(lambda, [valueOf(item)], scope), scope.env.timeZone);
  return typed(`to_json(list_filter(${list}, lambda ${item}: ${test}))`, ARRAY);
};

const transform: HigherOrder = (list, item, lambda, scope) => {
  const { sql } = cast(bodyOf(lambda, [valueOf(item)], scope), VARIANT, scope.env.timeZone);
  return typed(`to_json(list_transform(${list}, lambda ${item}: ${asElement(sql)}))`, ARRAY);
};

/** DuckDB wants the accumulator and the elements in one type, so both travel in a struct. */
const reduce: HigherOrder = (list, item, lambda, scope, start) => {
  const total = `${item}_total`;
  const step = (type: SqlType): Typed =>
    bodyOf(lambda, [typed(`${total}['total']`, type), valueOf(`${item}['item']`)], scope);
  let type = widened(lambda.parameters[0]?.type ?? start.type);
  for (let pass = 0; pass < MAX_TYPE_PASSES && !lambda.parameters[0]?.type; pass++) {
    const given = step(type).type;
    const met = given.kind === 'variant' ? given : widened(commonType([type, given]));
    if (typeName(met) === typeName(type)) break;
    type = met;
  }
  const packed = (value: Typed, element: string = 'CAST(NULL AS JSON)'): string =>
    `struct_pack(total := ${stored(cast(value, type, scope.env.timeZone).sql, type).sql}, item := ${element})`;
  const items = `list_transform(${list}, lambda ${item}: ${packed(stored('NULL', type), item)})`;
  const last = `list_reduce(${items}, lambda ${total}, ${item}: ${packed(step(type))}, ${packed(start)})`;
  return typed(`CASE WHEN ${start.sql} IS NOT NULL THEN struct_extract(${last}, 'total') END`, type);
};

/** Each with the number of values before its lambda, which is also how many parameters that has. */
const HIGHER_ORDER = new Map<string, readonly [count: number, build: HigherOrder]>([
  ['FILTER', [1, filter]],
  ['TRANSFORM', [1, transform]],
  ['REDUCE', [2, reduce]],
]);

/** Undefined for a function that takes no lambda. */
export function translateHigherOrder(name: string, { args }: Call, scope: Scope): Typed | undefined {
  const [count, build] = HIGHER_ORDER.get(name) ?? [];
  if (count === undefined || !build) return undefined;
  const lambda = args[count]?.value;
  if (args.length !== count + 1 || lambda?.kind !== 'lambda' || lambda.parameters.length !== count) {
    throw compilationError(
      '001044',
      '42P13',
      `The last argument of ${name} must be a lambda of ${count} parameter(s).`,
    );
  }
  const values = args.slice(0, count).map(({ value }) => translateValue(value, scope));
  const [array = NULL, start = NULL] = values;
  if (!['array', 'variant', 'null'].includes(array.type.kind)) throw invalidArguments(name, values);
  const list = sharing([cast(array, VARIANT, 'UTC')], ({ sql }) => typed(elementsOf(sql), ARRAY));
  // Named by its depth alone, because DuckDB matches GROUP BY keys by their text.
  const lambdas = (scope.lambdas ?? 0) + 1;
  // DuckDB allows no subquery inside a lambda, so each runs before it. None may read a column or a parameter.
  const queries = findNodes(lambda.body, ({ kind }) => kind === 'subquery').filter(
    (each) => !scope.computed?.has(each),
  );
  const sealed = { ...scope, lambdas, aliases: new Map(lambda.parameters.map(({ name }) => [name, NULL])) };
  const results = queries.map((query) => translateValue(query, sealed));
  return sharing(results, (...shared) => {
    const computed = new Map(scope.computed);
    queries.forEach((query, index) => computed.set(query, shared[index] ?? NULL));
    return build(list.sql, `element${lambdas}`, lambda, { ...scope, lambdas, computed }, start);
  });
}
