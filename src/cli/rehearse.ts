import { existsSync, statSync } from 'node:fs';
import { counted } from '../compiler/plan/wording.js';
import { deploy, openAccount, prepareAccount, type Build } from '../local/deploy.js';
import { driverSteps } from '../local/drivers.js';
import { openEnforcedAccount, setUpAccount } from '../local/first-day.js';
import { readFunctions } from '../local/functions.js';
import { Rehearsal, type StepResult } from '../local/rehearsal.js';
import { readScript } from '../local/script.js';
import { defineCommand, UsageError, type ExitCode } from './command.js';
import { paint, print, printJson } from './print.js';
import { clearProgress, printNote, showProgress } from './progress.js';
import { printStep, stepJson } from './rehearse-report.js';
import { textOption, withSandboxOptions, type SandboxArguments } from './sandbox-options.js';
import { reportRehearsal } from './sandbox-report.js';
import { saveMessages } from './save-messages.js';
import { buildForSandbox, openWithData, reportingBadInput, showDeploying } from './sandbox-session.js';

interface RehearseArguments extends SandboxArguments {
  readonly script: string | undefined;
  readonly deploy: boolean;
  readonly grants: boolean;
  readonly messages: string | undefined;
}

export const command = defineCommand({
  usage: 'rehearse [script]',
  describe: 'Deploy to the sandbox, run a SQL script, and show the messages that would go out',
  options: (parser) =>
    withSandboxOptions(parser)
      .positional('script', { describe: 'Without one, every alert and task graph runs once', type: 'string' })
      .option('deploy', {
        describe: 'With --no-deploy, only the data tables and integrations are made',
        type: 'boolean',
        default: true,
      })
      .option('grants', {
        describe: "Enforce privileges: run account/setup.sql, and deploy as the project's role",
        type: 'boolean',
        default: false,
      })
      .option('messages', textOption('A folder in which to save each message as a file')),
  run: (args) => reportingBadInput(() => run(args)),
});

async function run(args: RehearseArguments): Promise<ExitCode> {
  const { script } = args;
  if (script === undefined && !args.deploy)
    throw new UsageError('With --no-deploy there is nothing to run. Name a script.');
  if (script !== undefined && !(existsSync(script) && statSync(script).isFile())) {
    throw new UsageError(`There is no script ${script}.`);
  }
  const scripted = script === undefined ? undefined : readScript(script);
  const build = await buildForSandbox(args);
  const sandbox = await openWithData(args, build, build.data, args.grants ? openEnforcedAccount : openAccount);
  const prepare = (next: Build): void => {
    if (!args.grants) return prepareAccount(sandbox, next.model);
    const answer = setUpAccount(sandbox, next);
    if (answer.includes('\n')) printNote(`account/setup.sql says: ${answer}`);
  };
  if (args.deploy && args.grants) prepare(build);
  if (args.deploy) deploy(sandbox, build.files, showDeploying);

  const rehearsal = new Rehearsal(sandbox, build.files, readFunctions(args.project), prepare, args.env);
  const results: StepResult[] = [];
  for (const step of scripted ?? driverSteps(sandbox)) {
    sandbox.intercept(() => showProgress(`Step ${results.length + 1}, at ${sandbox.now().toISOString()}`));
    const result = await rehearsal.run(step);
    results.push(result);
    clearProgress();
    if (args.format === 'text') printStep(result);
  }

  const messages = results.flatMap((result) => result.messages);
  const failed = results.filter((result) => result.error !== null).length;
  if (args.messages !== undefined) saveMessages(args.messages, messages);
  if (args.format === 'json') printJson({ steps: results.map(stepJson) });
  else {
    const failures = failed === 0 ? '' : paint('red', ` (${failed} failed)`);
    const saved = args.messages === undefined ? '' : `, saved in ${args.messages}`;
    print(`${counted(results.length, 'step')}${failures}, ${counted(messages.length, 'message')}${saved}.`);
  }
  sandbox.intercept(null);
  if (args.report !== undefined) reportRehearsal(args.report, sandbox, build);
  return failed > 0 ? 1 : 0;
}
