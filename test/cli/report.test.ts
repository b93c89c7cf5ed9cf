import { expect, test } from 'vitest';
import { asCsv, exportRows } from '../report/exports.js';
import { configFile, tableFile } from '../support/cli.js';
import { snowsteward } from '../support/command.js';
import { readFiles, tempFolder } from '../support/folder.js';

const NAME = '</script><!-- caf\u00e9';
const csv = asCsv(exportRows({ rules: [{ table: 'A', rule: NAME, status: 'PASSED' }] }));

function reportIn(html) {
  return JSON.parse(/<script type="application\/json" id="report">(.*?)<\/script>/.exec(html)[1]);
}

test('needs no project, and reads a file as PowerShell saves it', async () => {
  const folder = tempFolder({ 'results.csv': Buffer.from(`\uFEFF${csv}`, 'utf16le') });
  expect(await snowsteward(folder, 'report', 'results.csv', '--encoding', 'utf-16le')).toEqual({
    status: 0,
    stdout: 'Wrote report.html, a report of 1 rule.\n',
    stderr: '',
  });
  expect(reportIn(readFiles(folder)['report.html']).rules).toMatchObject([{ rule: NAME }]);
});

test.each([
  [['report', 'cut.csv'], /^cut.csv:3:1 bad-export .*report.sql again/],
  [['report', 'gone.csv'], /There is no file gone.csv/],
  [['report', 'results.csv', '--out', 'results.csv'], /ends in .html/],
  [['try', '--report', 'results.csv'], /ends in .html/],
])('%j changes no file', async (args, message) => {
  const files = { 'results.csv': csv, 'cut.csv': csv.slice(0, -5), 'report.html': 'The last report' };
  const folder = tempFolder(files);
  expect(await snowsteward(folder, ...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(readFiles(folder)).toEqual(files);
});

test('try --report has profiles, and the rules that it skipped', async () => {
  const folder = tempFolder({
    'snowsteward.config.ts': configFile(),
    'rules/a.ts': tableFile('A'),
    'rules/b.ts': tableFile('B'),
    'samples/A.csv': 'ID,NOTE\n1,x\n,y\n',
  });
  const { status, stdout, stderr } = await snowsteward(
    folder,
    'try',
    '--allow-missing',
    '--format',
    'json',
    '--report',
    'out/a.html',
  );
  expect(status).toBe(1);
  // A slow machine shows its progress first.
  expect(stderr).toMatch(/^Wrote out\/a\.html, a report of 2 rules\.\n$/m);
  const { rules, profiles } = reportIn(readFiles(folder)['out/a.html']);
  expect(rules).toMatchObject(JSON.parse(stdout).results);
  expect(rules).toMatchObject([{ status: 'FAILED', stewards: ['ops@example.com'] }, { status: 'SKIPPED' }]);
  expect(profiles.map(({ column, nullRate }) => [column, nullRate]).sort()).toEqual([
    ['ID', 50],
    ['NOTE', 0],
  ]);
});
