import { basename } from 'node:path';
import { buildProject } from '../compiler/build-project.js';
import { changesBetween } from '../compiler/output/changes.js';
import { generatedFolder, readGenerated } from '../compiler/output/read-generated.js';
import { counted } from '../compiler/plan/wording.js';
import type { Account } from '../connection/account.js';
import { verify, type Finding } from '../connection/verify/verify.js';
import { defineCommand, formatOption, type ExitCode } from './command.js';
import { connectionOption, withAccount } from './connection.js';
import { printDiagnostics } from './diagnostics.js';
import { indent, oneLine } from './grid.js';
import { paint, print, printJson } from './print.js';
import { printNote } from './progress.js';

/** A warning, or something that the role may not see, is shown and stops nothing. */
function isBlocking({ status }: Finding): boolean {
  return status !== 'WARNING' && status !== 'UNKNOWN';
}

function report(findings: readonly Finding[], folder: string, format: 'text' | 'json'): ExitCode {
  const blocking = findings.filter(isBlocking).length;
  if (format === 'json') printJson({ findings });
  else {
    for (const finding of findings) {
      print(`${paint(isBlocking(finding) ? 'red' : 'yellow', finding.status.padEnd(8))}  ${oneLine(finding.problem)}`);
      const fix = finding.fix.split('\n').map((line) => oneLine(line));
      print(`${indent(fix, 10)}\n`);
    }
    const fine = `The account runs what ${folder} holds, every rule compiles, and no privilege is known to be missing.`;
    print(blocking === 0 ? fine : `${counted(blocking, 'problem')} to mend.`);
  }
  return blocking === 0 ? 0 : 1;
}

export const command = defineCommand({
  usage: 'verify',
  describe: 'Check that the account runs what was built, and that it can',
  options: (parser) =>
    parser
      .option('connection', { ...connectionOption, demandOption: true })
      .option('env', { describe: 'Use this environment of the config', type: 'string', requiresArg: true })
      .option('out', { describe: 'The folder that build wrote', type: 'string', requiresArg: true })
      .option('format', formatOption),
  async run({ project, connection, env, out = generatedFolder(project, env), format }) {
    const previous = readGenerated(out);
    const build = await buildProject(project, { env, previous, note: printNote });
    if (build.kind === 'refused') {
      printDiagnostics(build.diagnostics);
      return 2;
    }
    const folder = `${basename(out)}/`;
    // The account is compared with this build, which stands for the folder only while the two are the same.
    if (changesBetween(previous, build.files).length > 0) {
      const problem = `${folder} is not what the rules build to, so the account was not looked at.`;
      return report([{ status: 'DIFFERS', problem, fix: 'Run "snowsteward build", and deploy.' }], folder, format);
    }
    const run = async (account: Account): Promise<ExitCode> => report(await verify(account, build), folder, format);
    return withAccount(connection, run, { mayCallPreflight: true, current: build.model.config.home });
  },
});
