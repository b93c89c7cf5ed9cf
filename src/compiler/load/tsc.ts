import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';

/**
 * TypeScript 7 is a native program, and checks a project twenty times as fast as version 6. It is an optional package
 * for each platform, because the package that wraps them would replace the `tsc` command of the user's project.
 */
function command(): [program: string, ...args: string[]] {
  const { resolve } = createRequire(import.meta.url);
  const { platform, arch } = process;
  try {
    const manifest = resolve(`@typescript/typescript-${platform}-${arch}/package.json`);
    return [manifest.replace(/package\.json$/, platform === 'win32' ? 'lib/tsc.exe' : 'lib/tsc')];
  } catch {
    return [process.execPath, resolve('typescript/lib/tsc.js')];
  }
}

/** The errors that `tsc` printed, with paths relative to `folder`. Throws if it ended badly without any. */
export async function tsc(folder: string, args: readonly string[], signal?: AbortSignal): Promise<string> {
  const [program, ...first] = command();
  // Its memory is freed when it ends, so it need not collect garbage often.
  const env = { ...process.env, GOGC: '400' };
  const child = spawn(program, [...first, ...args, '--pretty', 'false'], { cwd: folder, env, signal });
  const [errors, complaint] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (child.exitCode === 0 || (errors !== '' && complaint === '' && child.signalCode === null)) return errors;
  throw new Error(`tsc stopped: ${complaint.trim().split('\n', 1)[0] || child.signalCode || child.exitCode}`);
}
