import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { benchFile } from '../folders.js';
import { runOnce } from '../measure.js';

/** Runs a peer with DuckDB's query log on. A read is a checked table's name after FROM or JOIN. */
export async function countStatements(job, tables) {
  const log = join(job.folder, 'query-log');
  mkdirSync(log);
  await runOnce(job, { PYTHONPATH: benchFile('peers/logging'), QUERY_LOG: log });
  const sent = readdirSync(log)
    .flatMap((file) => parse(readFileSync(join(log, file)), { columns: true }))
    .map(({ message }) => message.replace(/\/\*.*?\*\//gs, ''))
    .filter((sql) => !sql.includes('enable_logging'));
  const names = new Set(tables.map((table) => table.name));
  const named = sent.flatMap((sql) => [...sql.matchAll(/\b(?:FROM|JOIN)\s+(?:"?\w+"?\.)*"?(\w+)/gi)]);
  return { statements: sent.length, reads: named.filter(([, name]) => names.has(name.toUpperCase())).length };
}
