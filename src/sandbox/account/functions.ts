import type { Cursor } from '../syntax/cursor.js';
import type { SqlType } from '../syntax/types.js';
import { parseFunctionBody, type UserFunction } from '../translate/index.js';
import { postponingLimits, unsupported } from '../syntax/errors.js';
import type { CoreStatement, Execution } from './core.js';
import { alreadyExists, doesNotExist } from './failures.js';
import {
  checkJavaScriptTypes,
  parenthesizedList,
  parseDropped,
  parseParameter,
  parseReturns,
} from './procedures/signature.js';
import { formatName, type FullName } from './relation.js';
import { alreadyDropped, skipped } from './statements/statement.js';
import { parseCreateHeader } from '../syntax/objects/header.js';
import type { Schema } from './catalog.js';

type Definition = Omit<UserFunction, 'name'>;

/** A schema's functions go with it when it is dropped or replaced. */
const bySchema = new WeakMap<Schema, ReadonlyMap<string, readonly UserFunction[]>>();

export function userFunctions({ account }: Execution, { database, schema, name }: FullName): readonly UserFunction[] {
  const found = account.catalog.databases.get(database)?.schemas.get(schema);
  const overloads = (found && bySchema.get(found)?.get(name)) ?? [];
  // The schema may be a clone, or have been swapped.
  return overloads.map((each) =>
    each.name[0] === database && each.name[1] === schema ? each : { ...each, name: [database, schema, name] },
  );
}

export function cloneFunctions(from: Schema, to: Schema): void {
  bySchema.set(to, new Map(bySchema.get(from)));
}

function store({ account }: Execution, name: FullName, overloads: readonly UserFunction[]): void {
  const schema = account.catalog.requireSchema(name);
  bySchema.set(schema, new Map(bySchema.get(schema)).set(name.name, overloads));
}

/** The overloads of a name but the one with these types, and whether there is such a one. */
function otherThan(execution: Execution, name: FullName, types: readonly SqlType[]): [UserFunction[], boolean] {
  const all = userFunctions(execution, name);
  const signature = types.map((type) => type.kind).join();
  const others = all.filter(({ parameters }) => parameters.map(({ type }) => type.kind).join() !== signature);
  return [others, others.length < all.length];
}

export function parseCreateFunction(cursor: Cursor): CoreStatement | undefined {
  const header = parseCreateHeader(cursor, 'FUNCTION', ['SECURE', 'TEMP', 'TEMPORARY']);
  if (!header) return undefined;
  const definition = parseDefinition(cursor);
  return {
    ddl: true,
    run(execution) {
      const name = execution.resolve(header.name);
      const [others, exists] = otherThan(
        execution,
        name,
        definition.parameters.map(({ type }) => type),
      );
      if (exists && header.existing === 'keep') return skipped(name.name);
      if (exists && header.existing === 'refuse') throw alreadyExists(name.name);
      store(execution, name, [...others, { ...definition, name: [name.database, name.schema, name.name] }]);
      return `Function ${name.name} successfully created.`;
    },
  };
}

export function parseDropFunction(cursor: Cursor): CoreStatement | undefined {
  if (!cursor.accept('DROP', 'FUNCTION')) return undefined;
  const { ifExists, target, types } = parseDropped(cursor);
  return {
    ddl: true,
    run(execution) {
      const name = execution.resolve(target);
      const [others, exists] = otherThan(execution, name, types);
      if (!exists && ifExists) return alreadyDropped(name.name);
      if (!exists) throw doesNotExist('Function', formatName(name));
      store(execution, name, others);
      return `${name.name} successfully dropped.`;
    },
  };
}

/** A function in a language that the sandbox lacks is created all the same, and refused where it is called. */
function parseDefinition(cursor: Cursor): Definition {
  const parameters = parenthesizedList(cursor, parseParameter);
  cursor.accept('COPY', 'GRANTS');
  const returns = parseReturns(cursor);
  let language = 'SQL';
  let strict = false;
  // The other options, such as COMMENT and HANDLER, change no result.
  while (!cursor.atEnd() && !cursor.at('AS')) {
    if (cursor.accept('LANGUAGE')) language = cursor.identifier();
    else if (cursor.accept('STRICT') || cursor.accept('RETURNS', 'NULL', 'ON', 'NULL', 'INPUT')) strict = true;
    else cursor.next();
  }
  const isRun = language === 'SQL' || language === 'JAVASCRIPT';
  if (isRun) cursor.expect('AS');
  if (language === 'SQL' && (cursor.at('BEGIN') || cursor.at('DECLARE')))
    throw unsupported('functions in Snowflake Scripting');
  const body = isRun || cursor.accept('AS') ? cursor.string() : '';
  if (language === 'SQL') postponingLimits(() => parseFunctionBody(body));
  if (language === 'JAVASCRIPT' && returns.kind !== 'table') checkJavaScriptTypes({ parameters, returns });
  return { parameters, returns, language, strict, body };
}
