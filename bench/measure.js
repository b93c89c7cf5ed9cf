import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { runPython } from '../test/external/support/python.js';
import { benchFile } from './folders.js';

/** A run that takes longer than this is not repeated. */
const LONG_SECONDS = 60;

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** One whole process, with telemetry off. A job may `edit` its files first. */
export async function runOnce(
  { venv = 'duckdb', folder, command, exitCodes = [0], made = ['generated', 'target', 'logs'], edit },
  env,
) {
  for (const name of made) rmSync(join(folder, name), { recursive: true, force: true });
  edit?.();
  const timed = ['python', benchFile('timed.py'), ...command];
  const { status, stdout, stderr } = await runPython(venv, timed, { cwd: folder, env });
  if (!exitCodes.includes(status)) throw new Error(`${command.join(' ')} failed in ${folder}:\n${stdout}${stderr}`);
  return { ...JSON.parse(stderr.trim().split('\n').at(-1)), stdout };
}

/** Each job's median times, peak memory and last output. Jobs take turns, so that a slow minute costs all alike. */
export async function compare(jobs, runs) {
  const taken = jobs.map(() => []);
  for (let round = 0; round < runs; round++) {
    for (const [at, job] of jobs.entries()) {
      if (round === 0 || taken[at][0].seconds < LONG_SECONDS) taken[at].push(await runOnce(job));
    }
  }
  return taken.map((all) => ({
    seconds: median(all.map((run) => run.seconds)),
    cpuSeconds: median(all.map((run) => run.cpuSeconds)),
    megabytes: Math.max(...all.map((run) => run.megabytes)),
    stdout: all.at(-1).stdout,
  }));
}
