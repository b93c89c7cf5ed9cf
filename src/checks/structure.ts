// The checks of a table's list of columns. The runtime reads that list and compares it.
import { z } from 'zod';
import type { ColumnSpec } from '../contract/stored.js';
import { exactName } from './args.js';
import { SNOWFLAKE_TYPES } from './column.js';
import { checkKind, systemDmf, type ArgsOf, type Reading } from './kind.js';
import { bounded, BOUNDS, describeCriteria, NONE } from './limits.js';
import { refuse } from './refusal.js';
import { labelOf } from './scope.js';

const STRUCTURE = { family: 'structure', scoping: 'none' } as const;
const UNREAD = { nulls: 'no row is read', native: 'none' };

const COMPARISON = {
  extraColumns: z.enum(['allow', 'fail']).default('allow'),
  order: z.enum(['any', 'same']).default('any'),
  forbidden: z.array(exactName).default([]),
};

function differences(expected: readonly ColumnSpec[], args: ArgsOf<typeof COMPARISON>): Reading {
  const { extraColumns, order, forbidden } = args;
  const names = expected.map(({ name }) => name);
  if (names.length + forbidden.length === 0)
    refuse('bad-option', 'The check has no column to look for.', 'Name or declare some.');
  const all = [...names, ...forbidden];
  const twice = all.find((name, index) => all.indexOf(name) < index);
  if (twice !== undefined)
    refuse('bad-option', `The column ${labelOf({ name: twice })} is given twice.`, 'Give it once.');
  const listed = expected.map((spec) => {
    const size = spec.precision === undefined ? '' : `(${spec.precision}, ${spec.scale})`;
    return labelOf(spec) + (spec.type === undefined ? '' : ` ${spec.type}${size}`);
  });
  const clauses = [
    names.length > 0 && `the columns ${listed.join(', ')}${order === 'same' ? ' in that order' : ''}`,
    extraColumns === 'fail' && 'no others',
    forbidden.length > 0 && `no column ${forbidden.map((name) => labelOf({ name })).join(' or ')}`,
  ];
  return {
    measure: {
      kind: 'columns',
      columns: { of: 'differences', expected, extraColumns, order, ...(forbidden.length > 0 && { forbidden }) },
    },
    criteria: { fail: NONE, onEmpty: 'judge' },
    says: `The table has ${clauses.filter(Boolean).join(', and ')}`,
    unit: 'differences',
  };
}

export const schema = checkKind({
  ...STRUCTURE,
  kind: 'schema',
  entry: {
    call: 'check.schema({ extraColumns?, order?, forbidden? })',
    passes: 'each declared column is there, with its declared type',
    ...UNREAD,
  },
  args: COMPARISON,
  read: (args, { columns }) =>
    differences(
      columns.map(({ name, type, precision, scale }) => ({ name, type: SNOWFLAKE_TYPES[type], precision, scale })),
      args,
    ),
});

export const hasColumns = checkKind({
  ...STRUCTURE,
  kind: 'hasColumns',
  entry: {
    call: 'check.hasColumns(names, { extraColumns?, order?, forbidden? })',
    passes: 'each named column is there',
    ...UNREAD,
  },
  args: { names: z.array(exactName), ...COMPARISON },
  read: (args) =>
    differences(
      args.names.map((name) => ({ name })),
      args,
    ),
});

export const columnCount = checkKind({
  ...STRUCTURE,
  kind: 'columnCount',
  entry: { call: 'check.columnCount(bounds)', passes: 'the number of columns is inside the bounds', ...UNREAD },
  args: BOUNDS,
  read(args) {
    const criteria = bounded(args, 'judge');
    const says = `The number of columns is ${describeCriteria(criteria)}`;
    return { measure: { kind: 'columns', columns: { of: 'count' } }, criteria, says, unit: 'columns' };
  },
});

export const noSchemaDrift = checkKind({
  ...STRUCTURE,
  kind: 'noSchemaDrift',
  entry: {
    call: 'check.noSchemaDrift()',
    passes: 'no column was added, dropped, renamed or retyped since the last run',
    ...UNREAD,
    native: 'SCHEMA_CHANGE_COUNT with a `nativeSchedule`, else none',
  },
  args: {},
  read: () => ({
    measure: { kind: 'columns', columns: { of: 'drift' } },
    criteria: { fail: NONE, onEmpty: 'judge' },
    says: 'No column was added, dropped, renamed or retyped since the last run',
    unit: 'changed columns',
    system: systemDmf('SCHEMA_CHANGE_COUNT', []),
  }),
});
