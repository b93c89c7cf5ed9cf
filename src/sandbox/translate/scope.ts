import { compilationError, type SnowflakeError } from '../syntax/errors.js';
import type { Expr } from '../syntax/ast.js';
import type { Column, Environment, Variables } from './environment.js';
import { type Typed, typed } from './typed.js';

export interface ScopeColumn {
  readonly name: string;
  /** The alias of its table, or else the table's name as written. */
  readonly qualifier: readonly string[];
  readonly value: Typed;
  /** A column that USING has merged is reached only through its qualifier. */
  readonly hidden?: boolean;
  /** One that can be named, and that a star leaves out. */
  readonly pseudo?: boolean;
  /** It comes straight out of an UNPIVOT. */
  readonly unpivoted?: boolean;
}

/** The inside of a FROM clause. */
export interface Joined {
  readonly sql: string;
  readonly columns: readonly ScopeColumn[];
}

export interface NamedQuery {
  /** A query of its rows. */
  readonly sql: string;
  readonly columns: readonly Column[];
}

/** The way out of a subquery, which notes whether any name was resolved through it. */
export interface Boundary {
  readonly scope: Scope;
  readonly lateral: boolean;
  crossed: boolean;
}

/** What names mean at one place in a statement. */
export interface Scope {
  readonly env: Environment;
  readonly newAlias: () => string;
  /** How deep the translation is now, shared by all the scopes of a statement. */
  readonly nesting: { depth: number };
  readonly ctes: ReadonlyMap<string, NamedQuery>;
  /** The SQL that defines every CTE in reach, for a query that has to run by itself. */
  readonly definitions?: readonly string[];
  /** The parameters of the lambdas or the function around, which hide columns. */
  readonly parameters?: ReadonlyMap<string, Typed>;
  /** How many lambdas are around, and how many users' functions. */
  readonly lambdas?: number;
  readonly functions?: number;
  /** Calls that an earlier stage of the query has computed. */
  readonly computed?: ReadonlyMap<Expr, Typed>;
  readonly columns: readonly ScopeColumn[];
  /** Select-list aliases, which columns of the same name hide, except in ORDER BY. */
  readonly aliases?: ReadonlyMap<string, Typed>;
  readonly aliasesFirst?: boolean;
  /** The query has a GROUP BY. */
  readonly grouped?: boolean;
  /** Expressions that are grouped by a key other than themselves, and those keys. */
  readonly groupedByKey?: ReadonlyMap<string, string>;
  readonly inValues?: boolean;
  readonly inFlatten?: boolean;
  /** In the keys of a window. */
  readonly inWindow?: boolean;
  readonly underOr?: boolean;
  readonly outer?: Boundary;
  readonly variables?: Variables;
}

export function rootScope(env: Environment, variables?: Variables): Scope {
  let aliases = 0;
  return { env, newAlias: () => `t${++aliases}`, nesting: { depth: 0 }, ctes: new Map(), columns: [], variables };
}

export function innerScope(scope: Scope, lateral: boolean = false): Scope & { outer: Boundary } {
  const { env, newAlias, nesting, ctes, definitions, parameters, functions } = scope;
  return {
    env,
    newAlias,
    nesting,
    ctes,
    definitions,
    parameters,
    functions,
    columns: [],
    outer: { scope, lateral, crossed: false },
  };
}

/** `S.T` and `T` both name `DB.S.T`. */
export function isQualifiedBy(column: ScopeColumn, qualifier: readonly string[]): boolean {
  if (qualifier.length === 0) return !column.hidden;
  const shared = Math.min(qualifier.length, column.qualifier.length);
  return shared > 0 && qualifier.slice(-shared).every((part, index) => part === column.qualifier.at(index - shared));
}

export function invalidIdentifier(parts: readonly string[]): SnowflakeError {
  const shown = parts.map((part) => (/^[A-Z_$][A-Z\d_$]*$/.test(part) ? part : `"${part}"`)).join('.');
  return compilationError('000904', '42000', `invalid identifier '${shown}'`);
}

export function unsupportedSubquery(): SnowflakeError {
  return compilationError('002031', '42601', 'Unsupported subquery type cannot be evaluated');
}

export function findColumn(columns: readonly ScopeColumn[], parts: readonly string[]): ScopeColumn | undefined {
  const [name, qualifier] = [parts.at(-1), parts.slice(0, -1)];
  const matches = columns.filter((column) => column.name === name && isQualifiedBy(column, qualifier));
  if (matches.length > 1) throw compilationError('002028', '42601', `ambiguous column name '${name}'`);
  return matches[0];
}

function findLocally(scope: Scope, parts: readonly string[]): Typed | undefined {
  const alias = parts.length === 1 ? scope.aliases?.get(parts[0] ?? '') : undefined;
  return alias && scope.aliasesFirst ? alias : (findColumn(scope.columns, parts)?.value ?? alias);
}

/** A value as a grouped query sees it. Its key is NULL in the rows of a grouping set that leaves it out. */
export function grouped(value: Typed, { groupedByKey }: Scope): Typed {
  const key = groupedByKey?.get(value.sql);
  return key === undefined ? value : typed(`CASE WHEN ${key} IS NOT NULL THEN any_value(${value.sql}) END`, value.type);
}

export function resolveColumn(scope: Scope, parts: readonly string[]): Typed {
  const crossed: Boundary[] = [];
  for (let current: Scope | undefined = scope; current; current = current.outer?.scope) {
    const value = findLocally(current, parts);
    if (value) {
      if (scope.inWindow && crossed.length > 0) {
        throw compilationError('002037', '42601', 'Window function contains a correlation.');
      }
      // Snowflake correlates one level only, and none inside FLATTEN or a lambda.
      const levels = crossed.filter((boundary) => !boundary.lateral).length;
      const isSealed = scope.inFlatten || crossed.some((boundary) => boundary.scope.lambdas);
      if (levels > (isSealed ? 0 : 1)) throw unsupportedSubquery();
      for (const boundary of crossed) boundary.crossed = true;
      return value;
    }
    if (current.outer) crossed.push(current.outer);
  }
  throw invalidIdentifier(parts);
}
