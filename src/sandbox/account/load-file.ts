import { statSync } from 'node:fs';
import type { DataFile } from '../api.js';
import { encodeIdentifier, fromEngineType, importColumn, quote } from '../translate/index.js';
import type { Execution } from './execution.js';
import { typeOf } from './parsed.js';

const LARGE_FILE_BYTES = 1_000_000;

interface FileColumn {
  readonly header: string;
  readonly engineType: string;
}

export function loadFile(execution: Execution, parts: readonly string[], file: DataFile): void {
  const { catalog, engine } = execution.account;
  if (statSync(file.path).size > LARGE_FILE_BYTES) engine.scaleUp();
  const name = execution.qualify(parts);
  const nameOf = (header: string): string => own(file.rename, header) ?? header;
  const found = file.format === 'csv' ? describeCsv(execution, file.path) : describeParquet(execution, file.path);
  const columns = found.map(({ header, engineType }, index) => {
    const declared = own(file.columns, nameOf(header));
    return {
      name: nameOf(header),
      alias: encodeIdentifier(`C${index}`),
      // A declared CSV column is read as text, so that it converts as Snowflake would convert it.
      engineType: declared !== undefined && file.format === 'csv' ? 'VARCHAR' : engineType,
      type: declared === undefined ? fromEngineType(engineType) : typeOf(declared),
    };
  });
  const types = `, types = [${columns.map((column) => quote(column.engineType)).join(', ')}]`;
  const source = file.format === 'csv' ? readCsv(file.path, `header = true${types}`) : readParquet(file.path);
  const values = columns.map((column) =>
    importColumn(column.alias, column.engineType, column.type, execution.environment),
  );
  const sql = `SELECT ${values.join(', ')} FROM ${source} AS file (${columns.map((column) => column.alias).join(', ')})`;
  catalog.ensureDatabase(name.database);
  catalog.ensureSchema(name.database, name.schema);
  catalog.createTable({
    name,
    columns: columns.map((column) => ({ name: column.name, type: column.type })),
    replace: true,
    contents: { sql, inPlace: file.format === 'parquet' },
  });
}

/** DuckDB renames headers that differ only in case, so they are read as a row of data. */
function describeCsv({ account: { engine } }: Execution, path: string): FileColumn[] {
  const [headers = []] = engine.run(`FROM ${readCsv(path, 'header = false, all_varchar = true')} LIMIT 1`);
  const candidates =
    "auto_type_candidates = ['BOOLEAN', 'BIGINT', 'DOUBLE', 'DATE', 'TIME', 'TIMESTAMP', 'TIMESTAMPTZ']";
  const described = engine.run(`DESCRIBE FROM ${readCsv(path, `header = true, sample_size = -1, ${candidates}`)}`);
  return described.map(([name, engineType], index) => ({
    header: headers[index] ?? name ?? '',
    engineType: engineType ?? 'VARCHAR',
  }));
}

function describeParquet({ account: { engine } }: Execution, path: string): FileColumn[] {
  const described = engine.run(`DESCRIBE FROM ${readParquet(path)}`);
  const stored = new Set(engine.run(`SELECT name FROM parquet_schema(${literalPath(path)})`).flat());
  return described.map(([name, engineType]) => ({
    // DuckDB adds a number to a name that differs from an earlier one only in case.
    header: (stored.has(name ?? '') ? name : name?.replace(/_\d+$/, '')) ?? '',
    engineType: engineType ?? 'VARCHAR',
  }));
}

function readCsv(path: string, options: string): string {
  const dialect = `delim = ',', quote = '"', escape = '"', skip = 0, comment = '', allow_quoted_nulls = false`;
  return `read_csv(${literalPath(path)}, ${dialect}, hive_partitioning = false, max_line_size = 33554432, ${options})`;
}

function readParquet(path: string): string {
  return `read_parquet(${literalPath(path)}, hive_partitioning = false)`;
}

/** DuckDB reads a path as a glob. */
function literalPath(path: string): string {
  return quote(path.replace(/[*?[]/g, '[$&]'));
}

function own(record: Readonly<Record<string, string>> | undefined, key: string): string | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}
