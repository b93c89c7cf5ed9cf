// The checks of a table's list of columns. The runtime reads that list and compares it.
import * as z from 'zod';
import type { ColumnSpec } from '../../shared/contract/stored.js';
import { exactName, NAME_FIX, readAs, readText } from './args.js';
import { COLUMN_TYPES, SNOWFLAKE_TYPES } from './column.js';
import { checkKind, systemDmf, type ArgsOf, type CheckMeaning } from './kind.js';
import { bounded, BOUNDS, describeCriteria, NONE } from './limits.js';
import { refuse, shown } from './refusal.js';
import { labelOf } from './scope.js';

const STRUCTURE = { family: 'structure', scoping: 'none' } as const;
const UNREAD = { nulls: 'no row is read', native: 'none' };

const forbiddenName = readText<{ name: string } | { like: string }>(
  'bad-name',
  `${NAME_FIX} Up to three % may stand for any characters.`,
  (text) => {
    if (/^[\w$]*(?:%[\w$]*){1,3}$/.test(text)) return { like: text.toUpperCase() };
    const name = exactName.safeParse(text).data;
    return name === undefined ? undefined : { name };
  },
);

const COMPARISON = {
  extraColumns: z.enum(['allow', 'fail']).default('allow'),
  order: z.enum(['any', 'same']).default('any'),
  forbidden: z.array(forbiddenName).default([]),
};

function differences(expected: readonly ColumnSpec[], args: ArgsOf<typeof COMPARISON>): CheckMeaning {
  const { extraColumns, order } = args;
  const forbidden = args.forbidden.flatMap((each) => ('name' in each ? each.name : []));
  const forbiddenLike = args.forbidden.flatMap((each) => ('like' in each ? each.like : []));
  const names = expected.map(({ name }) => name);
  if (names.length + args.forbidden.length === 0)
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
    args.forbidden.length > 0 &&
      `no column ${args.forbidden.map((each) => ('name' in each ? labelOf(each) : `like ${each.like}`)).join(' or ')}`,
  ];
  return {
    measure: {
      kind: 'columns',
      columns: {
        of: 'differences',
        expected,
        extraColumns,
        order,
        ...(forbidden.length > 0 && { forbidden }),
        ...(forbiddenLike.length > 0 && { forbiddenLike }),
      },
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

const columnSpecs = readAs<ColumnSpec[]>(
  'bad-option',
  "Give a list of names, or types by name: { ID: 'number' }.",
  (given) => {
    if (typeof given !== 'object' || given === null) return undefined;
    const entries: unknown[][] = Array.isArray(given)
      ? given.map((name: unknown) => [name, 'any'])
      : Object.entries(given);
    return entries.map(([written, type]) => {
      const name =
        exactName.safeParse(written).data ?? refuse('bad-name', `${shown(written)} is not a column's name.`, NAME_FIX);
      const known = COLUMN_TYPES.find((each) => each === type);
      if (known === undefined)
        refuse('bad-option', `${shown(type)} is not a type.`, `Use one of ${COLUMN_TYPES.join(', ')}.`);
      return { name, type: SNOWFLAKE_TYPES[known] };
    });
  },
);

export const hasColumns = checkKind({
  ...STRUCTURE,
  kind: 'hasColumns',
  entry: {
    call: 'check.hasColumns(names, { extraColumns?, order?, forbidden? })',
    passes: 'each named column is there, with its type if one is given',
    ...UNREAD,
  },
  args: { names: columnSpecs, ...COMPARISON },
  read: (args) => differences(args.names, args),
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
    passes: 'no column was added, dropped, renamed or retyped since the rule last passed',
    ...UNREAD,
    native: 'SCHEMA_CHANGE_COUNT with a `nativeSchedule`, else none',
  },
  args: {},
  read: () => ({
    measure: { kind: 'columns', columns: { of: 'drift' } },
    criteria: { fail: NONE, onEmpty: 'judge' },
    says: 'No column was added, dropped, renamed or retyped since the rule last passed',
    unit: 'changed columns',
    system: systemDmf('SCHEMA_CHANGE_COUNT', []),
  }),
});
