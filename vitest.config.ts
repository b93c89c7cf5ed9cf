import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { snowsteward: fileURLToPath(new URL('src/index.ts', import.meta.url)) } },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/external/**'],
    globalSetup: ['test/support/global-setup.js'],
    // Only a guard against hangs: speed is measured in bench/.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
