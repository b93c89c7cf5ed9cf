import * as z from 'zod';
import { checkKind } from './kind.js';
import { bounded, BOUNDS, describeCriteria } from './limits.js';
import { columnOf } from './operands.js';
import { refuse } from './refusal.js';
import { labelOf, nameOf } from './scope.js';

/** System DMFs that an alert cannot evaluate, or that need more than columns, with what to use in their place. */
const UNFIT: readonly (readonly [RegExp, string])[] = [
  [/_LAST_(?:PERIOD|(?:TWO|FOUR|EIGHT)_PERIODS)$/, 'check.changesAtMost or check.anomaly'],
  [/^ACCEPTED_VALUES(?:_PERCENT)?$/, 'oneOf, between or check.everyRow'],
  [/^REFERENTIAL_INTEGRITY_COUNT$/, 'references'],
  [/^(?:ROW_COUNT_DIFFERENCE|SOURCE_TARGET_LAG)$/, 'check.reconciles'],
];

export const dmf = checkKind({
  kind: 'dmf',
  family: 'native',
  scoping: 'none',
  entry: {
    call: 'check.dmf(name, columns, bounds)',
    passes: "the function's result is inside the bounds",
    nulls: 'as the function says; a NULL result fails',
    native: 'the function itself',
  },
  // The model has made the name canonical.
  args: { dmf: z.string(), columns: z.array(columnOf()), ...BOUNDS },
  read(args, scope) {
    const [, system] = /^SNOWFLAKE\.CORE\.(.*)/.exec(args.dmf) ?? [];
    const [, instead] = UNFIT.find(([pattern]) => pattern.test(system ?? '')) ?? [];
    if (instead !== undefined) refuse('bad-dmf', `check.dmf cannot run ${args.dmf}.`, `Use ${instead}.`);
    for (const column of args.columns) nameOf(column, scope);
    if (args.columns.some(({ path }) => path !== undefined))
      refuse('bad-path', 'A DMF is attached to whole columns, so check.dmf cannot take a path.', 'Use another check.');
    const criteria = bounded(args, 'judge');
    return {
      measure: { kind: 'dmf' },
      criteria,
      says: `${args.dmf}(${args.columns.map(labelOf).join(', ')}) is ${describeCriteria(criteria)}`,
      system: { dmf: args.dmf, columns: args.columns.map(({ name }) => name) },
    };
  },
});
