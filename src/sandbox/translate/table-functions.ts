import type { Call } from '../syntax/ast.js';
import { compilationError, unsupported } from '../syntax/errors.js';
import { INTEGER, isSemiStructured, type SqlType, TEXT, typeName, VARIANT } from '../syntax/types.js';
import { cast } from './convert/cast.js';
import type { Relation, TranslatedQuery } from './environment.js';
import { translateValue } from './expression.js';
import { atPath } from './functions/semi-structured.js';
import { split } from './functions/string.js';
import { NULL } from './literals.js';
import { resolveName } from './names.js';
import { selectList } from './projection.js';
import { raiseUnsupported } from './runtime-errors.js';
import type { Scope } from './scope.js';
import { quote } from './storage.js';
import { constantOf, stored, type Typed } from './typed.js';

type Arguments = ReadonlyMap<string, Typed>;

interface TableFunction {
  readonly parameters: readonly string[];
  readonly build: (args: Arguments, scope: Scope) => TranslatedQuery;
}

const MAX_GENERATED_ROWS = 1_000_000_000;

function selecting(columns: Record<string, readonly [sql: string, type: SqlType]>, from: string): TranslatedQuery {
  return {
    kind: 'query',
    sql: `SELECT ${selectList(Object.values(columns).map(([sql]) => sql))} FROM ${from}`,
    columns: Object.entries(columns).map(([name, [, type]]) => ({ name, type })),
  };
}

/** SEQ numbers the input rows, which a DuckDB lateral join cannot tell apart. It fails only if it is used. */
function sequence(scope: Scope): string {
  return scope.outer?.crossed ? stored(raiseUnsupported('the SEQ column of a lateral join'), INTEGER).sql : '1';
}

function flatten(args: Arguments, scope: Scope): TranslatedQuery {
  const option = (name: string, fallback: string): string => {
    const value = args.get(name);
    return value ? constantOf(value, `a ${name} of FLATTEN`) : fallback;
  };
  const input = args.get('INPUT') ?? NULL;
  if (!isSemiStructured(input.type) && input.type.kind !== 'null') {
    throw compilationError('001007', '22023', `invalid type [${typeName(input.type)}] for parameter 'INPUT'`);
  }
  if (option('RECURSIVE', 'false').toLowerCase() !== 'false') throw unsupported('a recursive FLATTEN');
  const [path, mode] = [option('PATH', ''), option('MODE', 'BOTH').toUpperCase()];
  const ifKind = (kind: string, list: string): string =>
    `CASE WHEN json_type(whole) = '${kind}' AND ${mode === kind || mode === 'BOTH'} THEN ${list} END`;
  const lists = [
    `unnest(coalesce(${ifKind('ARRAY', "json_extract(whole, '$[*]')")}, ${ifKind('OBJECT', "json_extract(whole, '$.*')")})) AS item`,
    `unnest(${ifKind('OBJECT', 'json_keys(whole)')}) AS label`,
    `unnest(${ifKind('ARRAY', 'range(CAST(json_array_length(whole) AS BIGINT))')}) AS place`,
    ...(option('OUTER', 'false').toLowerCase() === 'true' ? ['unnest([0])'] : []),
  ];
  const whole = atPath(cast(input, VARIANT, scope.env.timeZone), path).sql;
  const step = `coalesce('[' || place || ']', ${quote(path && '.')} || label, '')`;
  return selecting(
    {
      SEQ: [sequence(scope), INTEGER],
      KEY: ['label', TEXT],
      PATH: [`${quote(path)} || ${step}`, TEXT],
      INDEX: ['place', INTEGER],
      VALUE: ['item', VARIANT],
      THIS: ['whole', VARIANT],
    },
    `(SELECT whole, ${lists.join(', ')} FROM (SELECT ${whole} AS whole))`,
  );
}

function splitToTable(args: Arguments, scope: Scope): TranslatedQuery {
  const text = (name: string): string => cast(args.get(name) ?? NULL, TEXT, scope.env.timeZone).sql;
  return selecting(
    { SEQ: [sequence(scope), INTEGER], INDEX: ['place', INTEGER], VALUE: ['item', TEXT] },
    `(SELECT unnest(parts) AS item, generate_subscripts(parts, 1) AS place FROM (SELECT ${split(text('STRING'), text('DELIMITER'))} AS parts))`,
  );
}

function generator(args: Arguments): TranslatedQuery {
  const count = Number(constantOf(args.get('ROWCOUNT') ?? NULL, 'a ROWCOUNT of GENERATOR'));
  if (!(count <= MAX_GENERATED_ROWS)) throw unsupported(`a GENERATOR of more than ${MAX_GENERATED_ROWS} rows`);
  return selecting({ '': ['NULL', NULL.type] }, `range(${Math.trunc(count)})`);
}

const TABLE_FUNCTIONS = new Map<string, TableFunction>([
  ['FLATTEN', { parameters: ['INPUT', 'PATH', 'OUTER', 'RECURSIVE', 'MODE'], build: flatten }],
  ['SPLIT_TO_TABLE', { parameters: ['STRING', 'DELIMITER'], build: splitToTable }],
  ['GENERATOR', { parameters: ['ROWCOUNT'], build: generator }],
]);

export function translateTableFunction(call: Call, scope: Scope): Relation {
  const parts = resolveName(call.name, scope.env);
  const name = parts.join('.');
  const builtIn = TABLE_FUNCTIONS.get(name);
  if (!builtIn) {
    const relation = scope.env.tableFunction(parts, call.args);
    if (!relation) throw unsupported(`the table function ${name}`);
    return relation;
  }
  const args = call.args.map((arg, index) => {
    const parameter = arg.name ?? builtIn.parameters[index] ?? String(index + 1);
    if (!builtIn.parameters.includes(parameter)) throw unsupported(`argument ${parameter} of ${name}`);
    return [parameter, translateValue(arg.value, scope)] as const;
  });
  return builtIn.build(new Map(args), scope);
}
