import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** Left alone, Chromium calls its maker's servers as it starts. */
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND',
];

/** Headless, and from PATH: nothing is downloaded. */
export function launchChromium() {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error('There is no Chromium on PATH. On Debian: apt-get install chromium');
  return chromium.launch({ executablePath, args: [...OFFLINE, '--disable-gpu'] });
}
