// The checks that judge a metric against its earlier runs.
import * as z from 'zod';
import type { BandLimit } from '../../shared/contract/criteria.js';
import { describeDuration, readText } from './args.js';
import { innerMetric, type InnerMetric } from './inner-metric.js';
import { checkKind } from './kind.js';
import { criteriaOf, describeCriteria, ratioOf } from './limits.js';
import type { Quantity } from './metrics.js';
import { PERIODS, seriesOf } from './series.js';
import { refuse } from './refusal.js';
import { labelOf, type Scope } from './scope.js';

export const DEFAULT_SENSITIVITY = 4;

export function ownQuantity(metric: InnerMetric, scope: Scope): Quantity {
  if (metric.table !== undefined && metric.table !== scope.table) {
    refuse('wrong-table', `The metric is of ${metric.table}, not of ${scope.table}.`, 'Move the rule to that table.');
  }
  return metric.quantity(scope);
}

const change = readText('bad-tolerance', "Write a share, such as '20%'.", (text) => ratioOf('change', text));

export const changesAtMost = checkKind({
  kind: 'changesAtMost',
  family: 'history',
  scoping: 'rows',
  entry: {
    call: 'check.changesAtMost(metric, share)',
    passes: 'the metric is within that share of the last value that passed',
    nulls: 'as the metric',
    native: 'none',
  },
  args: { metric: innerMetric, change, warn: z.strictObject({ change }).optional() },
  read(args, scope) {
    const quantity = ownQuantity(args.metric, scope);
    const criteria = criteriaOf(args.change, args.warn?.change, 'judge');
    const says = `From the last value that passed, ${quantity.noun} changes by ${describeCriteria(criteria)}`;
    return { measure: quantity.measure, criteria, says, unit: quantity.unit };
  },
});

const sensitivity = z.number().positive();

export const anomaly = checkKind({
  kind: 'anomaly',
  family: 'history',
  scoping: 'groups',
  entry: {
    call: 'check.anomaly(metric, { by?, every?, sensitivity? })',
    passes: 'the metric is inside the band learnt from earlier periods or runs',
    nulls: 'as the metric',
    native: 'none',
  },
  args: {
    metric: innerMetric,
    ...PERIODS,
    sensitivity: sensitivity.default(DEFAULT_SENSITIVITY),
    season: z.enum(['weekday', 'hour']).optional(),
    warn: z.strictObject({ sensitivity }).optional(),
  },
  read(args, scope) {
    const { season, warn } = args;
    const quantity = ownQuantity(args.metric, scope);
    const band = (width: number): BandLimit => ({
      kind: 'band',
      sensitivity: width,
      ...(season && { season, timeZone: scope.timeZone }),
    });
    const criteria = criteriaOf(band(args.sensitivity), warn && band(warn.sensitivity), 'judge');
    const series = seriesOf(args, quantity, scope);
    const each = [
      ...(args.by && args.every ? [`${describeDuration(args.every).replace(/^1 /, '')} by ${labelOf(args.by)}`] : []),
      ...(scope.groups ?? []).map(({ label }) => label),
    ];
    const earlier = `earlier ${args.by ? 'periods' : 'runs'}${season === undefined ? '' : ` of the same ${season}`}`;
    const clause = `Compared with ${earlier}, ${quantity.noun} is ${describeCriteria(criteria)}`;
    const says = each.length === 0 ? clause : `${clause}, for each ${each.join(' and ')}`;
    return { measure: quantity.measure, series, criteria, says, unit: quantity.unit };
  },
});
