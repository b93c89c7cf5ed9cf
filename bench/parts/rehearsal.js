import { workFolder } from '../folders.js';
import { compare } from '../measure.js';
import { size } from '../size.js';
import { SNOWSTEWARD } from '../snowsteward.js';
import { COST_TITLES, costCells, printTable } from '../table.js';

const projectOf = (schedule) => ({
  'snowsteward.config.ts': `import { defineConfig } from 'snowsteward';
export default defineConfig({ database: 'BENCH', schema: 'MAIN', emailIntegration: 'DQ_EMAIL', operator: 'platform@example.com' });
`,
  'rules/T.ts': `import { check, column, defineTable } from 'snowsteward';
export const T = defineTable({
  name: 'T',
  steward: 'steward@example.com',
  schedule: '${schedule}',
  columns: { ID: column.number() },
  rules: () => ({ usual: check.anomaly(check.rowCount()), steady: check.changesAtMost(check.rowCount(), '20%') }),
});
`,
  'data/T.csv': 'ID\n1\n2\n3\n4\n',
});

const withJump = (quiet, last) =>
  `!advance ${quiet}\nINSERT INTO T SELECT a.ID FROM T a CROSS JOIN T b;\n!advance ${last}\n`;

const SCRIPTS = [
  ['Deploying only', '24 hours', 'SELECT 1;\n'],
  ['32 daily runs, the last with a jump', '24 hours', withJump(`${size(31, 2)} days`, '24 hours')],
  ['72 hourly runs, the last with a jump', '60 minutes', withJump(`${size(71, 2)} hours`, '1 hour')],
];

export async function benchRehearsal({ runs }) {
  const jobs = SCRIPTS.map(([title, schedule, script], at) => ({
    title,
    folder: workFolder(`rehearsal-${at}`, { ...projectOf(schedule), 'script.sql': script }),
    command: [...SNOWSTEWARD, 'rehearse', 'script.sql', '--data', 'data', '--now', '2026-05-01T10:00:00Z'],
  }));
  const results = await compare(jobs, runs);
  if (!results.slice(1).every(({ stdout }) => stdout.includes('steady')))
    throw new Error('The rehearsal did not report the jump.');
  printTable(
    ['Script', ...COST_TITLES],
    results.map((result, at) => [jobs[at].title, ...costCells(result)]),
  );
}
