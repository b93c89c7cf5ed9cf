import { expect, test } from 'vitest';
import { snowsteward } from '../support/command.js';
import { readFiles, tempFolder } from '../support/folder.js';

test('starts a project that builds, and refuses to start it again', async () => {
  const folder = tempFolder();
  expect((await snowsteward(folder, 'init', '--project', 'new')).status).toBe(0);
  expect(await snowsteward(folder, '--project', 'new', 'build')).toMatchObject({ status: 0, stderr: '' });
  const before = readFiles(folder);
  expect(before).toHaveProperty(['new/generated/deploy.sql']);
  expect(await snowsteward(folder, 'init', '--project', 'new')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/already/),
  });
  expect(readFiles(folder)).toEqual(before);
});

test('gives each project a name of its own', async () => {
  const started = async (folder) => {
    await snowsteward(folder, 'init');
    return /name: '(project-\w+)'/.exec(readFiles(folder)['snowsteward.config.ts'])?.[1];
  };
  const [first, second] = [await started(tempFolder()), await started(tempFolder())];
  expect(first).not.toBe(second);
});

test("adds only the config to someone's own rules", async () => {
  const folder = tempFolder({ 'rules/orders.ts': '// Mine' });
  expect((await snowsteward(folder, 'init')).status).toBe(0);
  expect(readFiles(folder)).toEqual({ 'rules/orders.ts': '// Mine', 'snowsteward.config.ts': expect.any(String) });
});
