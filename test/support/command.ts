import { vi } from 'vitest';
import { run } from '../../src/cli/program.js';

/**
 * Runs a command in this process, which has the program and the sandbox's plans loaded already.
 * The `snowsteward` of cli.ts starts a process of its own, and takes a second longer.
 */
export async function snowsteward(cwd: string, ...args: string[]) {
  const printed = { stdout: '', stderr: '' };
  const spies = [
    ...(['stdout', 'stderr'] as const).map((stream) =>
      vi.spyOn(process[stream], 'write').mockImplementation((text) => Boolean((printed[stream] += text))),
    ),
    vi.spyOn(console, 'log').mockImplementation((help) => process.stdout.write(`${help}\n`)),
    // Progress is shown once the process is some seconds old.
    vi.spyOn(performance, 'now').mockReturnValue(0),
  ];
  const before = process.cwd();
  vi.stubEnv('FORCE_COLOR', undefined);
  process.chdir(cwd);
  try {
    await run(args);
    return { status: process.exitCode ?? 0, ...printed };
  } finally {
    process.exitCode = undefined;
    process.chdir(before);
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}
