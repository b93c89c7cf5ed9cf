import type { Query } from '../ast.js';
import type { Cursor } from '../cursor.js';
import { atDataType, parseDataType } from '../data-type.js';
import { parseQuery } from '../query.js';
import type { SqlType } from '../types.js';
import { accountName, integer, oneOf, parseProperties, type Properties, text } from './properties.js';

export const DYNAMIC_TABLE_READERS = {
  TARGET_LAG: (cursor: Cursor): string => (cursor.accept('DOWNSTREAM') ? 'DOWNSTREAM' : cursor.string()),
  SCHEDULER: oneOf('ENABLE', 'DISABLE'),
  WAREHOUSE: accountName,
  INITIALIZATION_WAREHOUSE: accountName,
  REFRESH_MODE: oneOf('AUTO', 'FULL', 'INCREMENTAL', 'ADAPTIVE'),
  INITIALIZE: oneOf('ON_CREATE', 'ON_SCHEDULE'),
  DATA_RETENTION_TIME_IN_DAYS: integer,
  COMMENT: text,
};

export type DynamicTableProperties = Properties<typeof DYNAMIC_TABLE_READERS>;

export interface DynamicTableDefinition {
  readonly columns: readonly { readonly name: string; readonly type?: SqlType }[];
  readonly properties: DynamicTableProperties;
  readonly query: Query;
  readonly sql: string;
  /** The whole statement. */
  readonly text: string;
}

/** What follows the name in CREATE DYNAMIC TABLE. `acceptClause` takes any clause that is not a property. */
export function parseDynamicTableDefinition(cursor: Cursor, acceptClause: () => boolean): DynamicTableDefinition {
  const columns = cursor.at('(') ? cursor.parenthesized(() => cursor.list(parseColumn)) : [];
  let properties: DynamicTableProperties = {};
  do properties = { ...properties, ...parseProperties(cursor, DYNAMIC_TABLE_READERS, 'DYNAMIC_TABLE') };
  while (acceptClause());
  cursor.expect('AS');
  const start = cursor.position;
  const query = parseQuery(cursor);
  return { columns, properties, query, sql: cursor.textSince(start), text: cursor.textSince(0) };
}

function parseColumn(cursor: Cursor): DynamicTableDefinition['columns'][number] {
  const column = { name: cursor.identifier(), type: atDataType(cursor) ? parseDataType(cursor) : undefined };
  if (cursor.accept('COMMENT')) cursor.string();
  return column;
}
