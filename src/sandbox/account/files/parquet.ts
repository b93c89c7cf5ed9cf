import type { Engine } from '../../engine/engine.js';
import { fromEngineType } from '../../translate/index.js';
import { literalPath, type DeclaredType, type OpenedFile } from './opened-file.js';

export function openParquet(engine: Engine, path: string, declared: DeclaredType): OpenedFile {
  const reader = `read_parquet(${literalPath(path)}, hive_partitioning = false)`;
  let stored: Set<string | null> | undefined;
  const isStored = (name: string): boolean =>
    (stored ??= new Set(engine.run(`SELECT name FROM parquet_schema(${literalPath(path)})`).flat())).has(name);
  const columns = engine.run(`DESCRIBE FROM ${reader}`).map(([name, found], index) => {
    // DuckDB adds a number to a name that differs from an earlier one only in case.
    const header = name?.replace(/_\d+$/, (suffix) => (isStored(name) ? suffix : '')) ?? '';
    const engineType = found ?? 'VARCHAR';
    return { header, alias: `c${index}`, engineType, type: declared(header) ?? fromEngineType(engineType) };
  });
  return { source: `${reader} AS file (${columns.map(({ alias }) => alias).join(', ')})`, columns };
}
