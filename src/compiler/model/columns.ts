import * as z from 'zod';
import { exactName, label, NAME_FIX, timeZone } from '../checks/args.js';
import { COLUMN_TYPES, type Column } from '../checks/column.js';
import { requireType, type ColumnOperand } from '../checks/operands.js';
import { readSteps } from '../checks/path-steps.js';
import { PATH_TYPES } from '../checks/path.js';
import { refuse, shown } from '../checks/refusal.js';
import { labelOf } from '../checks/scope.js';
import { isKind, type ColumnData, type TableData } from '../dsl/definitions.js';
import type { Context } from './context.js';

const OPTIONS = z.strictObject({
  precision: z.int().min(1).max(38).optional(),
  scale: z.int().min(0).max(37).optional(),
  timeZone: timeZone.optional(),
  tags: z.array(label).optional(),
});

export function columnName(written: unknown): string {
  return exactName.safeParse(written).data ?? refuse('bad-name', `${shown(written)} is not a column's name.`, NAME_FIX);
}

/** Faulty options are left out here, and reported where the column is declared. */
function columnOf(data: ColumnData, table: string, written: string, context: Context): ColumnOperand {
  const { precision, scale = 0, timeZone: zone } = OPTIONS.safeParse(data.options).data ?? {};
  return {
    kind: 'column',
    name: columnName(written),
    table,
    type: COLUMN_TYPES.find((type) => type === data.type) ?? 'any',
    ...(precision !== undefined && { precision, scale }),
    timeZone: zone ?? context.config.settings.timeZone,
  };
}

function readPath(data: ColumnData, inside: NonNullable<ColumnData['inside']>, context: Context): Pick<Column, 'path'> {
  const whole = readOperand(inside.column, context);
  requireType(whole, ['variant']);
  const path = [...(whole.path ?? []), ...readSteps(inside.path)];
  if (!PATH_TYPES.some((type) => type === data.type))
    refuse('bad-path', `A path cannot be read as ${shown(data.type)}.`, `Use one of ${PATH_TYPES.join(', ')}.`);
  const options = OPTIONS.safeParse(data.options).data;
  if (options === undefined || (options.scale ?? -1) > (options.precision ?? -1)) {
    const fix = 'Give a precision from 1 to 38 with a scale that is no greater, or the IANA name of a timeZone.';
    refuse('bad-path', `The options of ${labelOf({ ...whole, path })} cannot be used.`, fix);
  }
  return { path };
}

/** The column that a table gave out. It throws a Refusal. */
export function readHandle(data: ColumnData, context: Context): ColumnOperand {
  if (data.of === undefined) {
    refuse(
      'unknown-column',
      'A column type stands where a column is wanted.',
      'Declare it in `columns`, and use it as c.NAME.',
    );
  }
  const column = columnOf(data, context.objectName(data.of.table), data.of.name, context);
  return data.inside === undefined ? column : { ...column, ...readPath(data, data.inside, context) };
}

/** The same, where a column stands for its values. */
export function readOperand(data: ColumnData, context: Context): ColumnOperand {
  const column = readHandle(data, context);
  const [rule] = data.rules;
  if (rule === undefined) return column;
  return refuse(
    'bad-option',
    `The check ${rule.check} on ${labelOf(column)} would never run here.`,
    'Make it a rule of its own.',
  );
}

export interface Declared {
  readonly column: ColumnOperand;
  readonly data: ColumnData;
  /** Its key in `columns`. */
  readonly written: string;
  readonly tags: readonly string[];
}

/** The sound columns of a table, whose canonical name is `table`. */
export function readColumns(
  { declared, at }: Pick<TableData, 'declared' | 'at'>,
  table: string,
  context: Context,
): Declared[] {
  const { problems } = context;
  const byName = new Map<Column['name'], Declared>();
  for (const [written, given] of Object.entries(declared)) {
    if (!isKind(given, 'column')) {
      problems.report(
        at,
        'bad-column',
        `The column ${written} is ${shown(given)}.`,
        'Give it a type, such as column.text().',
      );
      continue;
    }
    const data = given as ColumnData;
    if (data.inside !== undefined) {
      const fix = `Declare the VARIANT here, and check its paths in \`rules\`: c.${written}.path(...).notNull().`;
      problems.report(data.at, 'bad-path', `The column ${written} is declared as a path.`, fix);
      continue;
    }
    const {
      precision,
      scale,
      tags = [],
    } = problems.parse(OPTIONS, data.options, data.at, `the column ${written}`) ?? {};
    if (scale !== undefined && scale > (precision ?? -1)) {
      problems.report(
        data.at,
        'bad-column',
        `The scale of ${written} needs a precision of at least ${scale}.`,
        'Give the precision first.',
      );
    }
    const column = problems.attempt(data.at, () => columnOf(data, table, written, context));
    if (column === undefined) continue;
    if (byName.has(column.name)) {
      const fix = 'Declare it once. Names without double quotes are read in upper case.';
      problems.report(data.at, 'duplicate-column', `The column ${labelOf(column)} is declared twice.`, fix);
    } else byName.set(column.name, { column, data, written, tags });
  }
  return [...byName.values()];
}
