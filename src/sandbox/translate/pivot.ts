import type { Expr, Pivot, Query, Unpivot } from '../syntax/ast.js';
import { builtIn } from '../syntax/call.js';
import { compilationError, unsupported } from '../syntax/errors.js';
import { isNumeric, type SqlType, TEXT, typeName } from '../syntax/types.js';
import { calledName, findNodes } from '../syntax/walk.js';
import { containsAggregate } from './call.js';
import { unify } from './convert/coerce.js';
import { compare } from './convert/keys.js';
import { withClause } from './ctes.js';
import type { TranslatedQuery } from './environment.js';
import { translateValue } from './expression.js';
import { NULL, textLiteral, valueLiteral, valueText } from './literals.js';
import { selecting } from './projection.js';
import { translateSubquery } from './query.js';
import { findColumn, invalidIdentifier, type Joined, type Scope, type ScopeColumn } from './scope.js';
import { orderClause, sortSql } from './sorting.js';
import type { NamedValue } from './star.js';
import { condition, sqlList, type Typed, typed } from './typed.js';

const MAX_PIVOT_VALUES = 2000;
const DOCUMENTED_AGGREGATES = ['AVG', 'COUNT', 'MAX', 'MIN', 'SUM'];

function columnOf({ columns }: Joined, parts: readonly string[]): ScopeColumn {
  const column = findColumn(columns, parts);
  if (!column) throw invalidIdentifier(parts);
  return column;
}

function invalidPivot(detail: string): Error {
  return compilationError('002140', '42601', detail);
}

function listedBy(query: Query, scope: Scope): TranslatedQuery {
  const translated = translateSubquery(query, scope);
  if (translated.columns.length > 1) throw invalidPivot('The subquery of a PIVOT must give one column.');
  if (query.orderBy.length > 0 && query.body.kind === 'select' && !query.body.distinct) {
    throw invalidPivot('The subquery of a PIVOT needs DISTINCT when it has ORDER BY.');
  }
  return translated;
}

/** The values that become columns, each named as its literal is written. */
function pivotValues({ values }: Pivot, key: ScopeColumn, input: Joined, scope: Scope): NamedValue[] {
  if (values.kind === 'listed') {
    return values.items.map(({ value, alias, text }) => ({ name: alias ?? text, value: translateValue(value, scope) }));
  }
  if (scope.functions) throw invalidPivot('A function cannot hold a dynamic PIVOT.');
  const distinct = (): TranslatedQuery => {
    const asked = values.kind === 'any' ? values.orderBy : [];
    const order = asked.map((each) => ({
      ...each,
      value: translateValue(each.value, { ...scope, columns: input.columns }),
    }));
    const keys = [...order, { value: key.value, descending: false }].map(sortSql);
    const { sql, columns } = selecting([key], input.sql + orderClause(keys));
    return { kind: 'query', sql: sql.replace('SELECT', 'SELECT DISTINCT'), columns };
  };
  const query = values.kind === 'query' ? listedBy(values.query, scope) : distinct();
  const type = query.columns[0]?.type ?? NULL.type;
  const rows = scope.env.rowsOf({ ...query, sql: `${withClause(scope.definitions)}SELECT * FROM (${query.sql})` });
  const found = new Map(rows.map(([value = null]) => [valueText({ type, value }), value]));
  if (found.size > MAX_PIVOT_VALUES) throw unsupported(`a PIVOT of more than ${MAX_PIVOT_VALUES} values`);
  return [...found].map(([text, value]) => ({
    name: text === null ? 'NULL' : isNumeric(type) || type.kind === 'boolean' ? text.toUpperCase() : `'${text}'`,
    value: valueLiteral({ type, value }, scope.env.timeZone),
  }));
}

function suffixed(name: string, suffix: string | undefined): string {
  return suffix === undefined ? name : name.replace(/'?$/, (end) => `_${suffix}${end}`);
}

/** Groups by every column but the two that the clause names. */
export function translatePivot(pivot: Pivot, input: Joined, scope: Scope): TranslatedQuery {
  const { aggregate, fallback } = pivot;
  const [argument] = aggregate.args;
  if (!argument || !containsAggregate(aggregate))
    throw invalidPivot('PIVOT needs an aggregate function of one column.');
  if (!DOCUMENTED_AGGREGATES.includes(calledName(aggregate))) throw unsupported(`${calledName(aggregate)} in a PIVOT`);
  const key = columnOf(input, pivot.column);
  const measured = findNodes(argument, (node) => node.kind === 'column').flatMap((node) =>
    node.kind === 'column' ? [columnOf(input, node.parts)] : [],
  );
  const kept = input.columns.filter((column) => !column.hidden && column !== key && !measured.includes(column));
  const cells = pivotValues(pivot, key, input, scope).map(({ name, value }): NamedValue => {
    const isIn = builtIn('');
    const counted: Expr = argument.value.kind === 'star' ? { kind: 'boolean', value: true } : argument.value;
    const cell: Expr = {
      ...aggregate,
      args: [{ value: builtIn('IFF', isIn, counted, { kind: 'null' }) }, ...aggregate.args.slice(1)],
    };
    const computed = new Map([
      [isIn, condition(compare(key.value, 'IS NOT DISTINCT FROM', value, scope.env.timeZone))],
    ]);
    return {
      name: suffixed(name, pivot.suffix),
      value: translateValue(fallback ? builtIn('COALESCE', cell, fallback) : cell, {
        ...scope,
        columns: input.columns,
        computed,
      }),
    };
  });
  if (kept.length + cells.length === 0) throw unsupported('a PIVOT that gives no columns');
  return selecting([...kept, ...cells], `${input.sql} GROUP BY ${sqlList(kept.map(({ value }) => value)) || '()'}`);
}

/** Only texts may differ in size. */
function exactName(type: SqlType): string {
  return type.kind === 'text' ? type.kind : typeName(type);
}

export function translateUnpivot(unpivot: Unpivot, input: Joined, scope: Scope): TranslatedQuery {
  const turned = unpivot.columns.map(({ name }) => columnOf(input, [name]));
  const first = turned[0]?.value.type ?? NULL.type;
  const other = turned.find(({ value }) => exactName(value.type) !== exactName(first));
  if (other) {
    const detail = `The type of column '${other.name}' conflicts with the type of other columns in the UNPIVOT list.`;
    throw compilationError('001040', '22023', `${detail} It is ${typeName(other.value.type)}, not ${typeName(first)}.`);
  }
  const { type, values } = unify(
    turned.map(({ value }) => value),
    scope.env.timeZone,
  );
  const listed = (items: readonly Typed[]): string => `unnest([${sqlList(items)}])`;
  const outputs = [
    ...input.columns.filter((column) => !column.hidden && !turned.includes(column)),
    {
      name: unpivot.nameColumn,
      value: typed(listed(unpivot.columns.map(({ name, alias }) => textLiteral(alias ?? name))), TEXT),
    },
    { name: unpivot.valueColumn, value: typed(listed(values), type) },
  ];
  const all = selecting(outputs, input.sql);
  return unpivot.includeNulls
    ? all
    : { ...all, sql: `SELECT * FROM (${all.sql}) WHERE o${outputs.length} IS NOT NULL` };
}
