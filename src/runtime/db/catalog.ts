// What INFORMATION_SCHEMA says of the users' tables.
import { quoteText } from '../../sql/literals.js';
import { nameParts, quoteName } from '../../sql/names.js';
import type { Attempt } from './execute.js';
import { readEach } from './read-each.js';
import { micros } from './read-parts.js';

export interface TableFacts {
  readonly type: string;
  readonly dynamic: boolean;
  readonly iceberg: boolean;
  readonly rows?: number;
  readonly created: number;
  readonly altered: number;
}

export interface ColumnFacts {
  readonly name: string;
  readonly place: number;
  readonly type: string;
  readonly precision?: number;
  readonly scale?: number;
  readonly length?: number;
}

export function informationSchemaOf(table: string): string {
  return `${quoteName(String(nameParts(table)[0]))}.INFORMATION_SCHEMA`;
}

function rowsAbout(table: string, view: string): string {
  const [, schema, name] = nameParts(table).map(quoteText);
  return `${informationSchemaOf(table)}.${view} WHERE TABLE_SCHEMA = ${String(schema)} AND TABLE_NAME = ${String(name)}`;
}

export function absenceOf(table: string): string {
  return `${table} does not exist, or this role may not see it.`;
}

/** A table that is not there has no rows here. */
export function readTableFacts(tables: readonly string[]): Map<string, Attempt<TableFacts[]>> {
  const fields = {
    type: 'TABLE_TYPE',
    dynamic: `EQUAL_NULL(IS_DYNAMIC, 'YES')`,
    iceberg: `EQUAL_NULL(IS_ICEBERG, 'YES')`,
    rows: 'ROW_COUNT',
    created: micros('CREATED'),
    altered: micros('LAST_ALTERED'),
  };
  return readEach<string, TableFacts>(tables, (table) => ({ fields, from: rowsAbout(table, 'TABLES') }));
}

export function readColumnFacts(tables: readonly string[]): Map<string, Attempt<ColumnFacts[]>> {
  const fields = {
    name: 'COLUMN_NAME',
    place: 'ORDINAL_POSITION',
    type: 'DATA_TYPE',
    precision: 'NUMERIC_PRECISION',
    scale: 'NUMERIC_SCALE',
    length: 'CHARACTER_MAXIMUM_LENGTH',
  };
  return readEach<string, ColumnFacts>(tables, (table) => ({ fields, from: rowsAbout(table, 'COLUMNS') }));
}
