import { quoteName, nameParts } from '../../sql/names.js';
import { micros, type Moment, type Part, readParts } from '../db/read-parts.js';

export interface ProfiledColumn {
  readonly columnName: string;
  readonly ordinalPosition: number;
  readonly dataType: string;
}

/** A view has no row count and no bytes. */
interface TableFacts {
  readonly rowCount?: number;
  readonly bytes?: number;
  readonly createdAt?: number;
  readonly alteredAt?: number;
}

export interface ProfileSubject {
  readonly facts: TableFacts;
  readonly columns: readonly ProfiledColumn[];
  readonly moment: Moment;
}

/** What INFORMATION_SCHEMA says of a table, given by its canonical name. */
export function readSubject(table: string): ProfileSubject {
  const [database = '', ...binds] = nameParts(table);
  const from = (view: string): string =>
    `${quoteName(database)}.INFORMATION_SCHEMA.${view} WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?`;
  const tables: Part<TableFacts> = {
    fields: { rowCount: 'ROW_COUNT', bytes: 'BYTES', createdAt: micros('CREATED'), alteredAt: micros('LAST_ALTERED') },
    from: from('TABLES'),
    binds,
  };
  const columns: Part<ProfiledColumn> = {
    fields: { columnName: 'COLUMN_NAME', ordinalPosition: 'ORDINAL_POSITION', dataType: 'DATA_TYPE' },
    from: from('COLUMNS'),
    binds,
  };
  const found = readParts({ tables, columns });
  if (found.columns.length === 0) throw new Error(`${table} does not exist, or this role cannot see it.`);
  return {
    facts: found.tables[0] ?? {},
    columns: found.columns.sort((a, b) => a.ordinalPosition - b.ordinalPosition),
    moment: found.moment,
  };
}
