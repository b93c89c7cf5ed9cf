import * as z from 'zod';
import type { Limit } from '../../shared/contract/criteria.js';
import { qualified, sql, type Sql } from '../../shared/sql/fragment.js';
import { readAs } from './args.js';
import { ownQuantity } from './history.js';
import { innerMetric, readMetric } from './inner-metric.js';
import { checkKind } from './kind.js';
import { describeTolerance, ratioOf, storedAmount, tolerating } from './limits.js';
import type { Quantity } from './metrics.js';
import { asOperand } from './operands.js';
import { refuse } from './refusal.js';
import { rowsIn, type Scope } from './scope.js';

const gap = readAs<Limit>('bad-tolerance', "Give a number from 0 up, or a share such as '0.5%'.", (given) => {
  if (typeof given === 'number' || typeof given === 'bigint')
    return given >= 0 && Number(given) < Infinity ? { kind: 'range', max: storedAmount(given) } : undefined;
  return typeof given === 'string' ? ratioOf('share', given) : undefined;
});

const otherSide = readAs(
  'bad-metric',
  'Give another table, or a metric of it without bounds.',
  (given) => asOperand(given, 'table') ?? readMetric(given),
);

/** One row: the value, and how far adding in another order can move it. That is nothing for a NUMBER, whatever is declared. */
function withNoise({ measure, adds, standsAlone }: Quantity, scope: Scope): Sql {
  const size = adds?.size === undefined ? sql`` : sql`, ${adds.size} AS DQ_SIZE`;
  // The rows of an author's own SELECT cannot be counted from outside it.
  const rows =
    standsAlone === true ? sql`1000 AS DQ_ROWS` : sql`COUNT(*) AS DQ_ROWS FROM ${rowsIn(scope, measure.where)}`;
  // Each addition can lose one last bit. The cap keeps a lost row of a huge table from passing for that.
  const noise = sql`${adds?.size === undefined ? sql`ABS(DQ_VALUE)` : sql`DQ_SIZE`} * LEAST(DQ_ROWS * 2.3E-16::FLOAT, 1E-11::FLOAT)`;
  return sql`(SELECT DQ_VALUE, IFF(SYSTEM$TYPEOF(DQ_VALUE) LIKE 'NUMBER%', 0, ${noise}) AS DQ_NOISE FROM (SELECT ${measure.value} AS DQ_VALUE${size}, ${rows}))`;
}

/** The comparison is strict, as in Snowflake NaN equals NaN. */
function gapBeyondNoise(ours: Sql, theirs: Sql): Sql {
  const apart = sql`ABS(OURS.DQ_VALUE - THEIRS.DQ_VALUE)`;
  return sql`(SELECT IFF(${apart} < OURS.DQ_NOISE + THEIRS.DQ_NOISE, 0, ${apart}) FROM ${ours} OURS CROSS JOIN ${theirs} THEIRS)`;
}

export const reconciles = checkKind({
  kind: 'reconciles',
  family: 'tables',
  scoping: 'rows',
  entry: {
    call: 'check.reconciles({ metric, with, tolerate? })',
    passes: "the gap between the two metrics is within `tolerate`: a number, or a share of the other side's",
    nulls: 'a NULL metric on either side fails',
    native: 'none',
  },
  args: {
    metric: innerMetric,
    with: otherSide,
    tolerate: gap.optional(),
    warn: z.strictObject({ tolerate: gap }).optional(),
  },
  read(args, scope) {
    const other = args.with;
    const table = other.kind === 'table' ? other.name : other.table;
    if (table === undefined) {
      refuse(
        'bad-metric',
        'The metric in `with` does not say which table it is of.',
        'Add `of`, as in check.rowCount({ of: other }).',
      );
    }
    const there = { ...scope, from: qualified(table), where: other.kind === 'table' ? scope.where : undefined };
    const ours = ownQuantity(args.metric, scope);
    const theirs =
      other.kind === 'table' ? args.metric.quantity(there) : other.quantity({ ...there, table, columns: [] });
    const [value, base] = [
      { ...ours, scope },
      { ...theirs, scope: there },
    ].map(({ measure, standsAlone, scope: side }) =>
      standsAlone === true ? measure.value : sql`(SELECT ${measure.value} FROM ${rowsIn(side, measure.where)})`,
    );
    if (value === undefined || base === undefined || value.text === base.text) {
      refuse(
        'bad-metric',
        'Both sides are the same, so the rule could never fail.',
        'Give `with` another table or metric.',
      );
    }
    const criteria = tolerating(args, 'judge');
    const isShare = 'num' in criteria.fail || 'num' in (criteria.warn ?? {});
    const plainly = { kind: 'scalar', value: sql`ABS(${value} - ${base})`, base: isShare ? base : undefined } as const;
    return {
      measure:
        (ours.adds ?? theirs.adds) === undefined
          ? plainly
          : { ...plainly, value: gapBeyondNoise(withNoise(ours, scope), withNoise(theirs, there)) },
      plainly,
      criteria,
      says: `T${ours.noun.slice(1)} equals ${theirs.noun} in ${table}${describeTolerance(criteria, '')}`,
    };
  },
});
