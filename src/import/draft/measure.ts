// What a source check measures, and the rules that judge it as the source does.
import { countCeiling, inside, isSound, isTighter, ZERO, type Zone } from './bounds.js';
import { countWhere, type Expr, from, lines, narrowed, q, type Scope, withPlainColumns } from './expr.js';
import { type Call, type Options, rule, type Rule, withOptions } from './rule.js';

/** A row fails when `fails` is TRUE. `call` is the DSL's own check for just that. */
export interface RowTest {
  readonly fails: Expr;
  readonly call?: Call;
}

/** Rows of the table that fail, or rows of a query. */
export type Count =
  | { readonly kind: 'rows'; readonly scope: Scope; readonly fails: Expr; readonly call?: Call }
  | { readonly kind: 'query'; readonly query: Expr; readonly call?: Call };

/** An aggregate over `scope` or, without one, a query that gives one value. `call` takes the bounds as options. */
export interface Metric {
  readonly kind: 'metric';
  readonly value: Expr;
  readonly scope?: Scope;
  readonly call?: Call;
  readonly onEmpty?: 'pass';
}

/** The values that do not fail, and those that do not warn. */
export interface Limits {
  readonly fail?: Zone;
  readonly warn?: Zone;
}

export const NONE: Limits = { fail: ZERO };

export function failingRows(scope: Scope, test: RowTest): Count {
  return { kind: 'rows', scope, ...test };
}

export function rowsOf(query: Expr, call?: Call): Count {
  return { kind: 'query', query: withPlainColumns(query), call };
}

export function metric(scope: Scope, value: Expr, call?: Call): Metric {
  return { kind: 'metric', scope, value, call };
}

export function queryMetric(query: Expr): Metric {
  return { kind: 'metric', value: withPlainColumns(query) };
}

export function asQuery(count: Count): Expr {
  return count.kind === 'query' ? count.query : q`SELECT * ${from(narrowed(count.scope, count.fails))}`;
}

export function asMetric(count: Count): Metric {
  if (count.kind === 'rows') return metric(count.scope, countWhere(count.fails));
  return queryMetric(lines(q`SELECT COUNT(*) FROM (`, count.query, q`)`));
}

/** `change` applied to the metric's value. */
export function derived({ scope, value, onEmpty }: Metric, change: (value: Expr) => Expr): Metric {
  return scope
    ? { kind: 'metric', scope, onEmpty, value: change(value) }
    : queryMetric(q`SELECT ${change(q`(${value})`)}`);
}

/** The count as a percentage of the rows in `scope`; 0 of no rows. */
export function asPercentage(count: Count | Metric, scope: Scope): Metric {
  const counted = count.kind === 'metric' ? count : asMetric(count);
  const total = counted.scope ? q`COUNT(*)` : q`(SELECT COUNT(*) ${from(scope)})`;
  return derived(counted, (value) => q`DIV0(100 * (${value})::FLOAT, ${total})`);
}

function countRule(count: Count, options: Options): Rule {
  if (count.kind === 'query') return withOptions(rule(count.call, { method: 'noRows', args: [count.query] }), options);
  const plain = rule(count.call, { method: 'noRowWhere', args: [count.fails] });
  return withOptions(plain, { where: count.scope.where, ...options });
}

function metricRule({ value, scope, call, onEmpty }: Metric, options: Options): Rule {
  return withOptions(rule(call, { method: 'metric', args: [value] }), { ...options, where: scope?.where, onEmpty });
}

/** A metric that is 1 where a condition on aggregates holds, for what bounds cannot say. */
export function holds(measured: Metric, condition: (value: Expr) => Expr): Rule {
  return metricRule(
    derived(measured, (value) => q`(${condition(value)})::INT`),
    { min: 1 },
  );
}

function boundsOf({ min, above, max, below }: Zone): Options {
  return { min, above, max, below };
}

function rowsText(rows: number): string {
  return `${rows} ${rows === 1 ? 'row' : 'rows'}`;
}

function zoneRule(measure: Count | Metric, zone: Zone): Rule {
  const rows = countCeiling(zone);
  if (measure.kind !== 'metric' && rows !== undefined) {
    return countRule(measure, { tolerate: rows === 0 ? undefined : rowsText(rows) });
  }
  const measured = measure.kind === 'metric' ? measure : asMetric(measure);
  if (zone.outside || !isSound(zone)) return holds(measured, (value) => inside(value, zone));
  return metricRule(measured, boundsOf(zone));
}

function apart({ fail, warn }: Limits, ruleFor: (zone: Zone) => Rule): Rule[] {
  return [...(fail ? [ruleFor(fail)] : []), ...(warn ? [{ ...ruleFor(warn), severity: 'warning' as const }] : [])];
}

/** One rule where the DSL's `warn` can hold the second limit, and otherwise one for each limit. */
export function judged(measure: Count | Metric, limits: Limits = NONE): Rule[] {
  const { fail, warn } = limits;
  if (fail && warn) {
    const [most, calm] = [countCeiling(fail), countCeiling(warn)];
    if (measure.kind !== 'metric' && most !== undefined && calm !== undefined) {
      return [withOptions(zoneRule(measure, fail), { warn: calm < most ? { tolerate: rowsText(calm) } : undefined })];
    }
    if (measure.kind === 'metric' && isTighter(warn, fail)) {
      return [withOptions(zoneRule(measure, fail), { warn: boundsOf(warn) })];
    }
  }
  return apart(limits, (zone) => zoneRule(measure, zone));
}

/** As `judged`, with limits that are percentages of the rows in `scope`. */
export function judgedAsShare(count: Count | Metric, scope: Scope, limits: Limits): Rule[] {
  const ceiling = ({ min, above, max, below, outside }: Zone): number | undefined => {
    const plain = !outside && below === undefined && above === undefined && (min ?? 0) <= 0;
    return plain && max !== undefined && max >= 0 && max < 100 ? Number(max.toFixed(6)) : undefined;
  };
  const shareRule = (zone: Zone): Rule => {
    const share = ceiling(zone);
    if (share === 0) return zoneRule(count, ZERO);
    if (share !== undefined && count.kind === 'rows') return countRule(count, { tolerate: `${share}%` });
    return zoneRule(asPercentage(count, scope), zone);
  };
  const { fail, warn } = limits;
  const [most, calm] = [fail && ceiling(fail), warn && ceiling(warn)];
  if (fail && count.kind === 'rows' && most !== undefined && calm !== undefined && calm < most) {
    return [withOptions(shareRule(fail), { warn: { tolerate: `${calm}%` } })];
  }
  return apart(limits, shareRule);
}
