import { isTimestamp, type SqlType } from '../syntax/types.js';
import type { Context } from './context.js';
import type { Registry, Rows } from './registry.js';
import { bareTypeName, type Relation } from './relation.js';
import { textColumns } from './rows.js';

type Row = Rows['rows'][number];

const NAMES = textColumns('TABLE_CATALOG TABLE_SCHEMA TABLE_NAME');
const TIMES = { CREATED: 'TIMESTAMP_LTZ', LAST_ALTERED: 'TIMESTAMP_LTZ' };
/** The sandbox has no micro-partitions to weigh, so BYTES is a fixed size per cell. */
const BYTES_PER_CELL = 8;

export function installInformationSchema(registry: Registry): void {
  const views = {
    TABLES: tables,
    VIEWS: viewDefinitions,
    COLUMNS: columns,
    SCHEMATA: schemata,
    PROCEDURES: procedures,
  };
  for (const [name, view] of Object.entries(views)) registry.views.set(`INFORMATION_SCHEMA.${name}`, view);
}

function relationsIn({ account, rights, session }: Context, database: string): Relation[] {
  return account.catalog
    .relations(session.id)
    .filter((each) => each.name.database === database && (each.kind === 'table' || each.domain === 'VIEW'))
    .filter((each) => rights.may(each));
}

function namesOf({ name }: Relation): Row {
  return { TABLE_CATALOG: name.database, TABLE_SCHEMA: name.schema, TABLE_NAME: name.name };
}

function factsOf(relation: Relation): Row {
  const { created, lastAltered, lastDdl, comment } = relation;
  return {
    ...namesOf(relation),
    TABLE_OWNER: relation.owner,
    CREATED: created,
    LAST_ALTERED: lastAltered,
    LAST_DDL: lastDdl ?? created,
    COMMENT: comment,
  };
}

function yesNo(condition: boolean): string {
  return condition ? 'YES' : 'NO';
}

function tables(context: Context, database: string): Rows {
  const relations = relationsIn(context, database);
  const stored = relations.filter((relation) => relation.kind === 'table');
  const counts = context.account.rowCounts(stored);
  const flags = { IS_TRANSIENT: 'NO', IS_TEMPORARY: 'NO', IS_ICEBERG: 'NO', IS_DYNAMIC: 'NO', IS_HYBRID: 'NO' };
  return {
    columns: {
      ...NAMES,
      ...textColumns('TABLE_OWNER TABLE_TYPE'),
      ROW_COUNT: 'NUMBER',
      BYTES: 'NUMBER',
      ...TIMES,
      LAST_DDL: 'TIMESTAMP_LTZ',
      ...textColumns(`COMMENT ${Object.keys(flags).join(' ')}`),
    },
    rows: [
      ...stored.map((table, index) => ({
        ...factsOf(table),
        ...flags,
        TABLE_TYPE: table.session === undefined ? 'BASE TABLE' : 'TEMPORARY TABLE',
        ROW_COUNT: counts[index],
        BYTES: (counts[index] ?? 0) * table.columns.length * BYTES_PER_CELL,
        IS_TRANSIENT: yesNo(table.transient),
        IS_TEMPORARY: yesNo(table.session !== undefined),
        IS_DYNAMIC: yesNo(table.domain === 'DYNAMIC TABLE'),
      })),
      ...relations
        .filter(({ kind }) => kind === 'view')
        .map((view) => ({ ...factsOf(view), ...flags, TABLE_TYPE: 'VIEW' })),
    ],
  };
}

function viewDefinitions(context: Context, database: string): Rows {
  const views = relationsIn(context, database).filter((relation) => relation.kind === 'view');
  return {
    columns: { ...NAMES, ...textColumns('TABLE_OWNER VIEW_DEFINITION'), ...TIMES, COMMENT: 'VARCHAR' },
    rows: views.map((view) => ({
      ...factsOf(view),
      VIEW_DEFINITION: context.rights.actsAs(view.owner) ? view.definition : null,
    })),
  };
}

function columns(context: Context, database: string): Rows {
  return {
    columns: {
      ...NAMES,
      COLUMN_NAME: 'VARCHAR',
      ORDINAL_POSITION: 'NUMBER',
      ...textColumns('COLUMN_DEFAULT IS_NULLABLE DATA_TYPE'),
      CHARACTER_MAXIMUM_LENGTH: 'NUMBER',
      NUMERIC_PRECISION: 'NUMBER',
      NUMERIC_SCALE: 'NUMBER',
      DATETIME_PRECISION: 'NUMBER',
      ...textColumns('COLLATION_NAME COMMENT'),
    },
    rows: relationsIn(context, database).flatMap((relation) =>
      relation.columns.map((column, index) => ({
        COLUMN_NAME: column.name,
        ORDINAL_POSITION: index + 1,
        COLUMN_DEFAULT: column.default,
        IS_NULLABLE: yesNo(column.nullable),
        COMMENT: column.comment,
        ...namesOf(relation),
        ...typeFacts(column.type),
      })),
    ),
  };
}

function typeFacts(type: SqlType): Row {
  // COLLATION_NAME stays NULL, as it is documented to be not applicable.
  if (type.kind === 'text') return { DATA_TYPE: 'TEXT', CHARACTER_MAXIMUM_LENGTH: type.length };
  if (type.kind === 'number')
    return { DATA_TYPE: 'NUMBER', NUMERIC_PRECISION: type.precision, NUMERIC_SCALE: type.scale };
  return {
    DATA_TYPE: type.kind.toUpperCase(),
    DATETIME_PRECISION: isTimestamp(type) || type.kind === 'time' ? 9 : null,
  };
}

function schemata({ rights }: Context, database: string): Rows {
  const visible = [...rights.database(database).schemas.values()].filter((schema) => rights.may(schema));
  const rows = visible.map(({ name, owner, created, comment }) => ({
    CATALOG_NAME: database,
    SCHEMA_NAME: name,
    SCHEMA_OWNER: owner,
    CREATED: created,
    LAST_ALTERED: created,
    COMMENT: comment,
  }));
  return {
    columns: { ...textColumns('CATALOG_NAME SCHEMA_NAME SCHEMA_OWNER'), ...TIMES, COMMENT: 'VARCHAR' },
    rows: [...rows, { CATALOG_NAME: database, SCHEMA_NAME: 'INFORMATION_SCHEMA' }],
  };
}

function procedures({ account, rights }: Context, database: string): Rows {
  const names =
    'PROCEDURE_CATALOG PROCEDURE_SCHEMA PROCEDURE_NAME PROCEDURE_OWNER ARGUMENT_SIGNATURE PROCEDURE_LANGUAGE PROCEDURE_DEFINITION';
  return {
    columns: { ...textColumns(names), ...TIMES, COMMENT: 'VARCHAR' },
    rows: account.procedures
      .all()
      .filter((each) => each.name.database === database && rights.may(each))
      .map(({ name, owner, rights: runsAs, parameters, language, body, created, comment }) => ({
        PROCEDURE_CATALOG: database,
        PROCEDURE_SCHEMA: name.schema,
        PROCEDURE_NAME: name.name,
        PROCEDURE_OWNER: owner,
        ARGUMENT_SIGNATURE: `(${parameters.map((each) => `${each.name} ${bareTypeName(each.type)}`).join(', ')})`,
        PROCEDURE_LANGUAGE: language,
        PROCEDURE_DEFINITION: runsAs === 'CALLER' || rights.actsAs(owner) ? body : null,
        CREATED: created,
        LAST_ALTERED: created,
        COMMENT: comment,
      })),
  };
}
