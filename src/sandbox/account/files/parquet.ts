import type { TextRows } from '../../engine/bridge.js';
import type { Engine } from '../../engine/engine.js';
import { SnowflakeError } from '../../syntax/errors.js';
import { fromEngineType } from '../../translate/index.js';
import { literalPath, type DeclaredType, type OpenedFile } from './opened-file.js';

const described = new WeakMap<Engine, ReadonlyMap<string, TextRows | undefined>>();

function readerOf(path: string): string {
  return `read_parquet(${literalPath(path)}, hive_partitioning = false)`;
}

/** Reads the columns of many files at once, for `openParquet` to use. */
export function readAhead(engine: Engine, paths: readonly string[]): void {
  try {
    const results = engine.runApart(paths.map((path) => `DESCRIBE FROM ${readerOf(path)}`));
    described.set(engine, new Map(paths.map((path, index) => [path, results[index]])));
  } catch (error) {
    // Opening each file in turn tells which is at fault.
    if (!(error instanceof SnowflakeError)) throw error;
  }
}

export function openParquet(engine: Engine, path: string, declared: DeclaredType): OpenedFile {
  const reader = readerOf(path);
  let stored: Set<string | null> | undefined;
  const isStored = (name: string): boolean =>
    (stored ??= new Set(engine.run(`SELECT name FROM parquet_schema(${literalPath(path)})`).flat())).has(name);
  const description = described.get(engine)?.get(path) ?? engine.run(`DESCRIBE FROM ${reader}`);
  const columns = description.map(([name, found], index) => {
    // DuckDB adds a number to a name that differs from an earlier one only in case.
    const header = name?.replace(/_\d+$/, (suffix) => (isStored(name) ? suffix : '')) ?? '';
    const engineType = found ?? 'VARCHAR';
    return { header, alias: `c${index}`, engineType, type: declared(header) ?? fromEngineType(engineType) };
  });
  return { source: `${reader} AS file (${columns.map(({ alias }) => alias).join(', ')})`, columns };
}
