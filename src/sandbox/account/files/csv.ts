import { statSync } from 'node:fs';
import type { Engine } from '../../engine/engine.js';
import { TEXT } from '../../syntax/types.js';
import { inferTypes } from './infer-types.js';
import { literalPath, type DeclaredType, type OpenedFile } from './opened-file.js';

const DIALECT = `delim = ',', quote = '"', escape = '"', skip = 0, comment = '', allow_quoted_nulls = false`;
const MAX_LINE_BYTES = 20_000_000;

/** Every cell is read as text, so that it converts as Snowflake would convert it. */
export function openCsv(engine: Engine, path: string, declared: DeclaredType): OpenedFile {
  // DuckDB's buffers are many times this size, and are slow to set up for a small file.
  const longestLine = Math.min(statSync(path).size + 1024, MAX_LINE_BYTES);
  const reader = (options: string): string =>
    `read_csv(${literalPath(path)}, ${DIALECT}, hive_partitioning = false, max_line_size = ${longestLine}, ${options})`;
  // DuckDB renames headers that differ only in case, so they are read as a row of data.
  const [headers = []] = engine.run(`FROM ${reader('header = false, all_varchar = true')} LIMIT 1`);
  const found = headers.map((header, index) => ({
    header: header ?? `C${index + 1}`,
    alias: `c${index}`,
    engineType: 'VARCHAR',
  }));
  const source = reader(
    `header = true, auto_detect = false, columns = {${found.map(({ alias }) => `${alias}: 'VARCHAR'`).join(', ')}}`,
  );
  const undeclared = found.filter(({ header }) => !declared(header)).map(({ alias }) => alias);
  const inferred = inferTypes(engine, source, undeclared);
  return {
    source,
    columns: found.map((column) => ({
      ...column,
      type: declared(column.header) ?? inferred.get(column.alias) ?? TEXT,
    })),
  };
}
