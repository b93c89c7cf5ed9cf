// The schemas of the DSL's own values among the options of pipelines and cleansed tables.
import * as z from 'zod';
import { duration, readAs } from '../../checks/args.js';
import { isKind, type FragmentData, type NameData, type TableData } from '../../dsl/definitions.js';

export const fragment = readAs('bad-sql', 'Write it with the tag: sql`...`.', (given) =>
  isKind(given, 'fragment') ? (given as FragmentData) : undefined,
);

export const anyTable = readAs<TableData | NameData>(
  'unknown-table',
  "Give a table's definition, or sql.table('NAME'). A definition is undefined round a cycle of imports.",
  (given) => (isKind(given, 'table') || isKind(given, 'tableName') ? (given as TableData | NameData) : undefined),
);

export const someTables = z.preprocess((given) => [given].flat(), z.array(anyTable).min(1));

/** Snowflake lets a task run for at most 7 days. */
export const timeout = duration.pipe(z.number().max(7 * 86_400));
