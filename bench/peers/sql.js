import { benchFile, workFolder } from '../folders.js';
import { statusOf, tableQuery } from '../workloads.js';

export function sqlJob({ name, tables, database }) {
  return {
    title: 'Hand-written SQL',
    folder: workFolder(`sql-${name}`, { 'queries.json': tables.map(tableQuery) }),
    command: ['python', benchFile('peers/run_sql.py'), database],
    statuses: (stdout) =>
      JSON.parse(stdout).flatMap((row, at) => tables[at].rules.map((rule, n) => [rule.id, statusOf(rule, row[n])])),
  };
}
