import type { Call } from '../syntax/ast.js';
import { compilationError, unsupported } from '../syntax/errors.js';
import { INTEGER, VARIANT } from '../syntax/types.js';
import { calledName } from '../syntax/walk.js';
import { cast } from './convert/cast.js';
import type { Relation, TranslatedQuery } from './environment.js';
import { translateValue } from './expression.js';
import { type Arguments, type Expansion, flatten, splitting } from './flatten.js';
import { split, tokens } from './functions/string.js';
import { resolveName } from './names.js';
import { selecting } from './projection.js';
import type { Joined, Scope } from './scope.js';
import { withValues } from './stages.js';
import { NULL } from './literals.js';
import { type Typed, typed } from './typed.js';
import { callUserTableFunction } from './user-functions.js';

const MAX_GENERATED_ROWS = 1_000_000_000;

type Build = (args: Arguments, zone: string) => Expansion;

const EXPANSIONS = new Map<string, readonly [parameters: string, required: number, build: Build]>([
  ['FLATTEN', ['INPUT PATH OUTER RECURSIVE MODE', 1, flatten]],
  ['SPLIT_TO_TABLE', ['STRING DELIMITER', 2, splitting(split)]],
  ['STRTOK_SPLIT_TO_TABLE', ['STRING DELIMITER', 1, splitting(tokens)]],
]);

export function isExpansion(call: Call): boolean {
  return EXPANSIONS.has(calledName(call));
}

function argumentsOf(name: string, call: Call, parameters: readonly string[], scope: Scope): Arguments {
  return new Map(
    call.args.map((arg, index) => {
      const parameter = arg.name ?? parameters[index] ?? String(index + 1);
      if (!parameters.includes(parameter)) throw unsupported(`argument ${parameter} of ${name}`);
      return [parameter, translateValue(arg.value, scope)];
    }),
  );
}

/**
 * The rows of `left`, each repeated for the rows that FLATTEN or its like makes of it, with the function's columns.
 * Unlike DuckDB's lateral join, this keeps their order. Undefined for another function.
 */
export function expand(
  call: Call,
  left: Joined | undefined,
  seq: Typed,
  scope: Scope,
): { from: Joined; own: Record<string, Typed> } | undefined {
  const name = resolveName(call.name, scope.env).join('.');
  const [parameters, required, build] = EXPANSIONS.get(name) ?? [];
  if (!parameters || !build) return undefined;
  const given = argumentsOf(name, call, parameters.split(' '), { ...scope, inFlatten: name === 'FLATTEN' });
  const missing = parameters.split(' ', required).find((parameter) => !given.has(parameter));
  if (missing) throw compilationError('000938', '22023', `missing argument ${missing} for function [${name}]`);
  const expansion = build(given, scope.env.timeZone);
  const untyped = (sql: string): Typed => typed(sql, VARIANT);
  const seeded = withValues(left, [seq, untyped(expansion.seed)], scope);
  const lists = expansion.lists(seeded.values[1]?.sql ?? '').map((list) => untyped(`unnest(${list})`));
  const { from, values } = withValues(seeded.from, [...seeded.values, ...lists], scope);
  const [number = '', seed = '', ...items] = values.map(({ sql }) => sql);
  return { from, own: { SEQ: typed(number, INTEGER), ...expansion.columns(seed, ...items) } };
}

function generator(call: Call, scope: Scope): TranslatedQuery {
  const given = argumentsOf('GENERATOR', call, ['ROWCOUNT'], { ...scope, columns: [] }).get('ROWCOUNT') ?? NULL;
  const computed = (): unknown =>
    scope.env.rowsOf(selecting([{ name: '', value: cast(given, INTEGER, 'UTC') }], 'range(1)'))[0]?.[0];
  const count = Number(given.constant ?? computed());
  if (!(count <= MAX_GENERATED_ROWS)) throw unsupported(`a GENERATOR of more than ${MAX_GENERATED_ROWS} rows`);
  return selecting([{ name: '', value: NULL }], `range(${Math.trunc(count)})`);
}

/** `scope` has the columns to the function's left, and `seq` numbers their rows. */
export function translateTableFunction(call: Call, scope: Scope, seq: Typed): Relation {
  const expanded = expand(call, undefined, seq, scope);
  if (expanded)
    return selecting(
      Object.entries(expanded.own).map(([name, value]) => ({ name, value })),
      expanded.from.sql,
    );
  const parts = resolveName(call.name, scope.env);
  if (parts.join('.') === 'GENERATOR') return generator(call, scope);
  const relation = scope.env.tableFunction(parts, call.args) ?? callUserTableFunction(parts, call, scope);
  if (!relation) throw unsupported(`the table function ${parts.join('.')}`);
  return relation;
}
