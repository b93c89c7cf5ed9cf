import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { configFile, tableFile } from '../support/cli.js';
import { snowsteward } from '../support/command.js';
import { tempFolder, writeFiles } from '../support/folder.js';

function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });
}

function commit(folder: string, files: Record<string, string>) {
  writeFiles(folder, files);
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Change');
}

test('it compares the working tree with where its branch began, in a project below the top of the repository', async () => {
  const folder = tempFolder();
  git(folder, 'init');
  commit(folder, { 'README.md': '' });
  commit(folder, { 'dq/snowsteward.config.ts': configFile(), 'dq/rules/orders.ts': tableFile('ORDERS') });
  git(folder, 'checkout', '-b', 'ahead');
  commit(folder, { 'dq/rules/later.ts': tableFile('LATER') });
  git(folder, 'checkout', '-');
  writeFiles(folder, { 'dq/rules/orders.ts': tableFile('ORDERS', "ID: column.number().notNull({ tolerate: '1%' })") });
  const status = git(folder, 'status', '--porcelain');

  expect(await snowsteward(folder, 'diff', '--project', 'dq', '--base', 'ahead')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 table: 1 rule loosened.'),
  });
  expect((await snowsteward(folder, 'diff', '--project', 'dq', '--base', 'HEAD~1')).stdout).toContain('1 rule added');
  expect(git(folder, 'status', '--porcelain')).toBe(status);
});

test('it says why there is nothing to compare with', async () => {
  const folder = tempFolder({ 'snowsteward.config.ts': configFile() });
  const refusal = async (base: string, reason: string) =>
    expect(await snowsteward(folder, 'diff', '--base', base)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(reason),
    });
  await refusal('HEAD', 'not in a Git repository');
  git(folder, 'init');
  commit(folder, { 'rules/orders.ts': tableFile('ORDERS', 'ID: column.number().between({ min: 2, max: 1 })') });
  writeFiles(folder, { 'rules/orders.ts': tableFile('ORDERS') });
  await refusal('nowhere', 'Git knows no commit "nowhere"');
  await refusal('HEAD', 'does not build at HEAD');
});
