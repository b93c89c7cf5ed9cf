import type { FrameBound, Window } from '../syntax/ast.js';
import { intervalParts } from './calendar.js';
import { keyOf } from './convert/keys.js';
import { translateValue } from './expression.js';
import { raisingByCast } from './runtime-errors.js';
import type { Scope } from './scope.js';
import { orderClause, sortSql } from './sorting.js';
import { constantOf } from './typed.js';
import { checkFrame } from './window-rules.js';

function boundSql({ side, offset }: FrameBound, scope: Scope): string {
  if (side === 'CURRENT ROW') return side;
  if (!offset) return `UNBOUNDED ${side}`;
  if (offset.kind !== 'interval')
    return `${Number(constantOf(translateValue(offset, scope), 'a window frame'))} ${side}`;
  const length = intervalParts(offset.text).map(({ count, part }) => `${count} ${part}`);
  return `INTERVAL '${length.join(' ')}' ${side}`;
}

/** The inside of `OVER (...)`. */
export function overClause(window: Window, outer: Scope): string {
  const { partitionBy, orderBy, frame } = window;
  const scope = { ...outer, inWindow: true };
  const keys = partitionBy.map((key) => keyOf(translateValue(key, scope), 'equality'));
  const order = orderBy.map((ordering) => ({ ...ordering, value: translateValue(ordering.value, scope) }));
  checkFrame(
    window,
    order.map(({ value }) => value.type),
  );
  const inside = [
    keys.length > 0 ? `PARTITION BY ${keys.join(', ')}` : '',
    orderClause(order.map(sortSql)),
    frame ? ` ${frame.unit} BETWEEN ${boundSql(frame.start, scope)} AND ${boundSql(frame.end, scope)}` : '',
  ].join('');
  // In a grouped query a key must read as it does in GROUP BY, where it has already been computed.
  return scope.grouped ? inside : raisingByCast(inside);
}
