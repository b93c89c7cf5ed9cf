// Runs the tests that need other people's programs. Arguments go to vitest: `npm run test:external -- deployers`.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { TESTED, virtualenv } from '../test/external/support/python.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '-c', 'test/external/vitest.config.ts'];
const args = process.argv.slice(2);

/** These install the package, and so need the npm registry. */
const ONLINE = 'test/external/install';
const LOOPBACK_ONLY = ['unshare', '--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

function succeeds([program, ...rest], stdio = 'inherit') {
  return spawnSync(program, rest, { cwd: root, stdio }).status === 0;
}

function runOffline() {
  for (const name of TESTED) virtualenv(name);
  const isolated = succeeds([...LOOPBACK_ONLY, 'true'], 'ignore');
  if (!isolated)
    console.warn('No network namespace (it takes Linux, unshare and ip): only settings keep tools offline.');
  return succeeds([...(isolated ? LOOPBACK_ONLY : []), ...vitest, '--exclude', `${ONLINE}*`, ...args]);
}

const online = args.some((arg) => /(^|\/)install/.test(arg));
const passed = [
  online || runOffline(),
  (args.length > 0 && !online) || succeeds([...vitest, ...(online ? args : [ONLINE])]),
];
process.exitCode = passed.every(Boolean) ? 0 : 1;
