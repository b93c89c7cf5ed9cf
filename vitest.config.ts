import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { snowsteward: fileURLToPath(new URL('src/index.ts', import.meta.url)) } },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/external/**'],
    globalSetup: ['test/support/global-setup.js'],
    // Vitest would leave a core idle.
    maxWorkers: availableParallelism(),
    // Files that run in one process share its loaded modules, and the sandbox's plans.
    isolate: false,
    experimental: { fsModuleCache: true, fsModuleCachePath: '.vitest' },
    // DuckDB spends a fifth of its time allocating. It does so fastest in one thread, with glibc keeping what is freed.
    env: { UV_THREADPOOL_SIZE: '1', GLIBC_TUNABLES: 'glibc.malloc.tcache_count=4000:glibc.malloc.mxfast=0' },
    // With a larger young generation, V8 collects garbage less often.
    execArgv: ['--max-semi-space-size=64'],
    // Only a guard against hangs: speed is measured in bench/.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
