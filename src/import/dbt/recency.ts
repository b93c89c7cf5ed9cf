import { type Expr, narrowed, or, q, type Scope } from '../draft/expr.js';
import { freshness, SECONDS } from '../draft/metrics.js';
import { type Item, lookUp } from '../source/item.js';
import { datePart, failingGroups, type Lowered } from './test.js';

interface Recency {
  readonly scope: Scope;
  readonly moment: Expr;
  readonly groups: readonly Expr[];
  /** Has `datepart` and `interval`. */
  readonly args: Item;
  readonly future: 'count' | 'ignore';
  readonly wholeDays?: boolean;
  readonly passesEmpty?: boolean;
}

/** The latest moment of the table, or of each group, is there and is recent. */
export function recency({ scope, moment, groups, args, future, wholeDays, passesEmpty }: Recency): Lowered {
  const interval = args.get('interval').number();
  const type = wholeDays ? q`DATE` : q`TIMESTAMP_NTZ`;
  const latest = q`MAX(${moment})::${type}`;
  const since = q`DATEADD(${datePart(args.get('datepart'))}, ${-interval}, SYSDATE())::${type}`;
  const past = future === 'ignore' ? narrowed(scope, q`${moment}::TIMESTAMP_NTZ <= SYSDATE()`) : scope;
  const unit = lookUp(SECONDS, args.get('datepart').text().toLowerCase().replace(/s$/, ''));
  const plain = unit !== undefined && groups.length === 0 && !wholeDays && !passesEmpty;
  return {
    failures: failingGroups(past, groups, or(passesEmpty ? undefined : q`${latest} IS NULL`, q`${latest} < ${since}`)),
    plain: plain ? freshness(scope, moment, { fail: unit * interval }, future) : undefined,
  };
}
