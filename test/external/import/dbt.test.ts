import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { importFiles } from '../../../src/import/import-files.js';
import { tempFolder } from '../../support/folder.js';
import { runPython } from '../support/python.js';
import { expectSameVerdicts, SETUP, TABLES } from './data.js';
import { BUILT_IN, OF_PACKAGES } from './dbt-tests.js';
import { readJson, runPeer } from './peers.js';

/** A dbt_packages folder with dbt_utils, dbt_expectations and dbt_date, which no package registry of ours serves. */
const PACKAGES = process.env.SNOWSTEWARD_DBT_PACKAGES;
const OPTIONS = { defaults: ['SHOP', 'MAIN'] as const };

async function dbtProject(tests: typeof BUILT_IN, more: Record<string, string> = {}, freshness?: object) {
  const tables = TABLES.map((name) => ({
    name,
    config: freshness && { loaded_at_field: 'loaded_at', freshness },
    data_tests: tests.map(([macro, args, config], at) => ({
      [macro]: { name: `${name}_${at}`, arguments: args, config },
    })),
  }));
  const folder = tempFolder({
    'setup.sql': SETUP,
    'dbt_project.yml': stringify({
      name: 'shop',
      profile: 'shop',
      flags: { send_anonymous_usage_stats: false },
      vars: { 'dbt_date:time_zone': 'UTC' },
    }),
    'profiles.yml': stringify({
      shop: { target: 'here', outputs: { here: { type: 'duckdb', path: 'shop.duckdb', threads: 1 } } },
    }),
    'models/sources.yml': stringify(
      { sources: [{ name: 'shop', schema: 'main', tables: [...tables, { name: 'customers' }] }] },
      { version: '1.1' },
    ),
    ...more,
  });
  await runPeer('dbt', folder, 'load');
  return folder;
}

async function dbt(cwd: string, ...args: string[]) {
  const { status, stdout } = await runPython(
    'dbt',
    ['dbt', ...args, '--no-version-check', '--log-level-file', 'none'],
    { cwd },
  );
  expect(status, stdout).toBeLessThan(2);
}

async function testVerdicts(folder: string) {
  await dbt(folder, 'test');
  const { results } = readJson(folder, 'target/run_results.json');
  return Object.fromEntries(
    results.map(({ unique_id, status, message }) => [unique_id.split('.')[2], status === 'error' ? message : status]),
  );
}

test("dbt's own tests, and source freshness, keep their verdicts from YAML and from the manifest", async () => {
  const singular =
    "{{ config(severity='warn') }} select * from {{ source('shop', 'dirty') }} where amount < 0 -- refunds";
  const freshness = { warn_after: { count: 12, period: 'hour' }, error_after: { count: 2, period: 'day' } };
  const folder = await dbtProject(BUILT_IN, { 'tests/no_refunds.sql': singular }, freshness);
  const verdicts = await testVerdicts(folder);
  await dbt(folder, 'source', 'freshness');
  for (const { unique_id, status } of readJson(folder, 'target/sources.json').results) {
    verdicts[`freshness of shop.${unique_id.split('.').at(-1)}`] = status === 'error' ? 'fail' : status;
  }
  await dbt(folder, 'docs', 'generate', '--no-compile');
  const catalog = join(folder, 'target/catalog.json');
  expectSameVerdicts('dbt, YAML', await importFiles([join(folder, 'models/sources.yml')], OPTIONS), verdicts);
  expectSameVerdicts(
    'dbt, manifest',
    await importFiles([join(folder, 'target/manifest.json')], { ...OPTIONS, catalog }),
    verdicts,
  );
});

test.skipIf(!PACKAGES)('the tests of dbt-utils and dbt-expectations keep their verdicts', async () => {
  const folder = await dbtProject(OF_PACKAGES);
  cpSync(String(PACKAGES), join(folder, 'dbt_packages'), { recursive: true });
  const result = await importFiles([join(folder, 'models/sources.yml')], OPTIONS);
  expectSameVerdicts('dbt packages', result, await testVerdicts(folder));
});
