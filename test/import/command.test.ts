import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { configFile, tableFile } from '../support/cli.js';
import { snowsteward } from '../support/command.js';
import { readFiles, tempFolder } from '../support/folder.js';

const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));
const CHECKS =
  'checks for orders:\n  - row_count > 0\nchecks for items:\n  - row_count > 0\n  - change for row_count < 5\n';

test('all the formats merge into rule files that build', async () => {
  const folder = tempFolder({ 'snowsteward.config.ts': configFile() });
  const sources = readdirSync(FIXTURES).filter((name) => !/\.(txt|csv)$/.test(name));
  const { stdout } = await snowsteward(
    folder,
    'import',
    ...sources.map((name) => join(FIXTURES, name)),
    '--format',
    'json',
  );
  const { imported, skipped, files } = JSON.parse(stdout);
  expect([imported, skipped.length, files]).toEqual([54, 8, ['rules/customers.ts', 'rules/orders.ts']]);
  expect(Object.keys(skipped[0])).toEqual(['check', 'reason', 'file', 'line']);
  expect(await snowsteward(folder, 'build')).toMatchObject({ status: 0, stderr: '' });
});

test('it writes all the files or none, and replaces one only with --force', async () => {
  const folder = tempFolder({ 'checks.yml': CHECKS, 'broken.yml': 'a: [', 'rules/orders.ts': '// mine' });
  const before = readFiles(folder);
  expect(await snowsteward(folder, 'import', 'checks.yml')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  const broken = await snowsteward(folder, 'import', 'checks.yml', 'broken.yml', 'gone.yml', '--force');
  expect(broken).toMatchObject({ status: 2, stderr: expect.stringMatching(/broken\.yml:1:1[^]*gone\.yml/) });
  expect(readFiles(folder)).toEqual(before);

  writeFileSync(join(folder, 'snowsteward.config.ts'), configFile());
  writeFileSync(join(folder, 'rules/mine.ts'), tableFile('ITEMS'));
  const { status, stdout } = await snowsteward(folder, 'import', 'checks.yml', '--force');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /checks\.yml:5 change for row_count[^]*mine\.ts defines ITEMS too[^]*Imported 2 of 3 checks into 2 files/,
  );
  expect(readFiles(folder)['rules/orders.ts']).toContain('check.rowCount({ above: 0 })');
});
