import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { asCsv, exportRows, NOW } from '../report/exports.js';
import { snowsteward } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { launchChromium } from './support/browser.js';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

/** Fails the test if the page asks for anything or logs anything, as it would a breach of its policy. */
async function openReport(folder, options = {}) {
  const page = await browser.newPage(options);
  const url = pathToFileURL(join(folder, 'report.html')).href;
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.stack));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || trouble.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  await page.goto(url);
  return page;
}

function open(sections, options?) {
  const folder = tempFolder({ 'results.csv': asCsv(exportRows(sections)) });
  expect(snowsteward(folder, 'report', 'results.csv')).toMatchObject({ status: 0, stderr: '' });
  return openReport(folder, options);
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const historyOf = (length) =>
  Array.from({ length }, (_, at) => [NOW - (length - at) * 3600, at % 9 > 7 ? 'FAILED' : 'PASSED', at % 9, 0, 7]);

const SHOP = {
  rules: [
    { table: 'A', rule: 'fine', status: 'PASSED', suites: ['daily'], stewards: ['ann'], history: historyOf(20) },
    { table: 'A', rule: 'stale', status: 'PASSED', overdue: true, stewards: ['ann'] },
    { table: 'A', rule: 'new', status: 'WAITING', suites: ['daily'] },
    { table: 'B', rule: 'mild', status: 'FAILED', severity: 'warning', stewards: ['bob'] },
    { table: 'B', rule: 'broken', status: 'ERROR', stewards: ['bob'] },
    { table: 'B', rule: 'wrong', status: 'FAILED', severity: 'critical', suites: ['daily'], stewards: ['ann', 'bob'] },
  ],
  incidents: [{ id: '1', table: 'B', rule: 'wrong', severity: 'critical', state: 'OPEN', openedAt: NOW - 7200 }],
  kpis: [
    { scope: 'ALL', name: 'ALL', score: 99.999, minutesToResolve: 150 },
    { scope: 'TABLE', name: 'A', score: 100 },
  ],
  trends: [{ scope: 'ALL', name: 'ALL', days: ['2026-04-30', '2026-05-01'].map((day, at) => [day, 90 + at, 80]) }],
  coverage: [{ table: 'NO_RULES', rules: 0, columns: 2, covered: 0, uncovered: ['X', 'Y'] }],
};

test('puts the worst first, and counts only a fresh pass as passing', async () => {
  const page = await open(SHOP);
  expect(await texts(page, '#rules .badge')).toEqual(['Failed', 'Error', 'Warning', 'Overdue', 'Waiting', 'Passed']);
  expect(await texts(page, '.tile strong')).toEqual(['1 of 6', '99.9%', '\u2013', '2.5 h', '0%']);
  expect(await texts(page, '#incidents td')).toEqual(['Critical', 'wrongB', 'Open', '2 h']);
});

test.each([
  [{ table: 'A' }, ['stale', 'new', 'fine'], '100%'],
  [{ suite: 'daily' }, ['wrong', 'new', 'fine'], undefined],
  [{ steward: 'bob', status: 'Error' }, ['broken'], undefined],
  [{ table: 'NO_RULES' }, [], undefined],
])('filters by %j, through a reload too', async (filters, rules, score) => {
  const page = await open(SHOP);
  for (const [name, value] of Object.entries(filters)) await page.selectOption(`[name=${name}]`, value);
  expect(await texts(page, '.opener')).toEqual(rules);
  await page.reload();
  expect(await texts(page, '.opener')).toEqual(rules);
  expect((await texts(page, '#score strong'))[0]).toBe(score);
  await page.getByText('Clear').click();
  expect(await texts(page, '.opener')).toHaveLength(6);
});

test("charts a rule's history against its bounds", async () => {
  const page = await open(SHOP);
  await page.getByRole('button', { name: 'fine' }).click();
  const plot = page.locator('.detail .u-over');
  await plot.hover({ position: { x: ((await plot.boundingBox()).width * 8) / 19, y: 50 } });
  await expect
    .poll(() => texts(page, '.detail .u-series'))
    .toEqual(['Time30 Apr 2026, 22:00 UTC', 'Value8', 'Lower bound0', 'Upper bound7', 'Failed8']);
});

test("follows the reader's theme, and the button overrules it", async () => {
  const page = await open(SHOP, { colorScheme: 'dark' });
  const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await red()).toBeLessThan(40);
  await page.getByRole('button', { name: 'Light' }).click();
  expect(await red()).toBeGreaterThan(220);
});

test('fits a phone', async () => {
  const page = await open(SHOP, { viewport: { width: 375, height: 700 } });
  await page.locator('#trend canvas').waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

test.each(['</script><!--<u>"\'&amp;', '__proto__'])('the name %s stays text everywhere', async (name) => {
  const own = { table: name, rule: name };
  const texted = { message: name, meaning: name, description: name, suites: [name], stewards: [name] };
  const page = await open({
    rules: [{ ...own, ...texted, status: 'FAILED', history: historyOf(1) }],
    incidents: [{ ...own, id: name, state: 'OPEN', assignee: name }],
    coverage: [{ ...own, rules: 1, columns: 1, covered: 0, uncovered: [name] }],
    profiles: [{ ...own, column: name, at: NOW, earliest: name, latest: name }],
    links: [
      { from: name, to: 'B' },
      { from: 'B', to: name },
    ],
    steps: [
      { pipeline: name, step: name, status: 'SHUT', tables: [name] },
      { pipeline: name, step: 'next', status: 'BLOCKED', after: [name] },
    ],
  });
  await page.selectOption('[name=table]', name);
  await page.click('.opener');
  await page.locator('.detail canvas').waitFor();
  for (const place of ['.opener', '.detail dd', '#incidents b', '#coverage b', '#profiles td b', '#lineage .title']) {
    expect(await texts(page, place), place).toContain(name);
  }
  expect(await texts(page, '#pipelines text')).toEqual([name, 'shut', 'next', 'blocked']);
  expect(await page.locator('u').count()).toBe(0);
});

test('stays a small page at 5,000 rules, and each can be found', async () => {
  const tables = Array.from({ length: 1000 }, (_, at) => `DB.S.T${at}`);
  const history = historyOf(60);
  const page = await open({
    rules: tables.flatMap((table) => [1, 2, 3, 4, 5].map((n) => ({ table, rule: `r${n}`, status: 'PASSED', history }))),
    coverage: tables.map((table) => ({ table, rules: 5, columns: 5, covered: 5 })),
    profiles: tables.map((table) => ({ table, column: 'ID', at: NOW })),
    links: tables.map((from) => ({ from, to: 'DB.S.MART' })),
  });
  expect(await texts(page, '#passing strong')).toEqual(['5,000 of 5,000']);
  expect(await page.locator('main *').count()).toBeLessThan(2000);
  await page.locator('#rules').getByText('Next').click();
  expect(await texts(page, '#rules .pager span')).toEqual(['26 to 50 of 5,000']);
  await page.fill('[name=search]', 't999');
  expect(await texts(page, '.opener')).toEqual(['r1', 'r2', 'r3', 'r4', 'r5']);
});
