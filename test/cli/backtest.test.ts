import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configFile, tableFile } from '../support/cli.js';
import { snowsteward } from '../support/command.js';
import { tempFolder } from '../support/folder.js';

const RULES = `import { check, column, defineTable } from 'snowsteward';
export const t = defineTable({ name: 'T', columns: { DAY: column.date(), SHOP: column.text(), N: column.number() },
  rules: (c) => ({ usual: check.anomaly(check.sum(c.N), { by: c.DAY, every: '1 day', groupBy: c.SHOP }) }) });
`;
const days = Array.from(
  { length: 28 },
  (_, n) => `2026-02-${String(n + 1).padStart(2, '0')},</script>,${n === 24 ? 130 : 100 + (n % 3)}`,
);
const FILES = {
  'snowsteward.config.ts': configFile(),
  'rules/t.ts': RULES,
  'samples/T.csv': `DAY,SHOP,N\n${days.filter((_, n) => n !== 19).join('\n')}\n`,
};

test('it gives every period with its band, and a page of charts', async () => {
  const folder = tempFolder(FILES);
  const { status, stdout } = await snowsteward(folder, 'backtest', '--format', 'json', '--report', 'out.html');
  const { points } = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(points.map((point) => point.status[0]).join('')).toBe('SSSSSSSPPPPPPPPPPPPFPPPPFPPP');
  expect(points[19]).toMatchObject({
    table: 'SHOP.SALES.T',
    rule: 'usual',
    group: ['</script>'],
    at: '2026-02-20T00:00:00',
    value: 0,
  });
  expect(points[19].min).toBeGreaterThan(80);
  expect(readFileSync(join(folder, 'out.html'), 'utf8')).toContain('"group":["\\u003c/script>"]');
});

test('it lists the alarms at another sensitivity', async () => {
  const { stdout } = await snowsteward(tempFolder(FILES), 'backtest', '--sensitivity', '40');
  expect(stdout).toContain('1 alarm in 21 periods, at sensitivity 40');
  expect(stdout).toMatch(/2026-02-20 +0 .* 1 period/);
});

test('it says what to write when no rule has periods', async () => {
  const folder = tempFolder({ ...FILES, 'rules/t.ts': tableFile('T') });
  expect(await snowsteward(folder, 'backtest')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("every: '1 day'"),
  });
});
