import type { Rows } from '../registry.js';
import type { FullName } from '../relation.js';

export type Row = Rows['rows'][number];

/** Reads `name, created_on TIMESTAMP_LTZ, ...`. A column with no type is VARCHAR. */
export function columnsOf(list: string): Rows['columns'] {
  const columns = list.split(',').map((column) => column.trim().split(' '));
  return Object.fromEntries(columns.map(([name = '', type = 'VARCHAR']) => [name, type]));
}

/** What SHOW says of every object in a schema. */
export function shownObject(object: {
  readonly name: FullName;
  readonly created: number;
  readonly owner: string;
}): Row {
  const { database, schema, name } = object.name;
  return {
    created_on: object.created,
    name,
    database_name: database,
    schema_name: schema,
    owner: object.owner,
    owner_role_type: 'ROLE',
  };
}
