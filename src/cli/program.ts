// The command line. It is bundled, and main.ts starts the bundle.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import yargs from 'yargs';
import { packagePath } from '../compiler/load/assets.js';
import { type Command, explain, UsageError } from './command.js';
import { printError } from './print.js';

export { keepSpare } from '../compiler/load/thread.js';

const COMMANDS: Record<string, () => Promise<{ command: Command }>> = {
  init: () => import('./init.js'),
  build: () => import('./build.js'),
  try: () => import('./try.js'),
  rehearse: () => import('./rehearse.js'),
  test: () => import('./test.js'),
  backtest: () => import('./backtest.js'),
  diff: () => import('./diff.js'),
  sql: () => import('./sql.js'),
  verify: () => import('./verify.js'),
  import: () => import('./import.js'),
  sync: () => import('./sync.js'),
  suggest: () => import('./suggest.js'),
  report: () => import('./report.js'),
};

/** yargs would make a list of an option that is repeated. Its second argument says which options are lists. */
function givenOnce(args: Record<string, unknown>, declared: object): true | string {
  const { key, array } = declared as { key: object; array: string[] };
  const repeated = Object.keys(key).find((name) => Array.isArray(args[name]) && !array.includes(name));
  return repeated === undefined || `--${repeated} is given more than once.`;
}

interface Internals {
  getInternalMethods(): { getUsageInstance(): { cacheHelpMessage(): void } };
}

/** yargs spends 50 ms laying out the help before each command, to show it if that fails. We never do. */
function withoutHelpOnFailure(parser: object): void {
  (parser as Internals).getInternalMethods().getUsageInstance().cacheHelpMessage = () => undefined;
}

async function dispatch(args: string[]): Promise<void> {
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
  const parser = yargs(args)
    .scriptName('snowsteward')
    .usage('Typed data-quality rules in, reviewable Snowflake SQL out.\n\n$0 <command> [options]')
    .option('project', {
      describe: 'The folder that holds snowsteward.config.ts',
      type: 'string',
      default: '.',
      requiresArg: true,
      coerce: (folder: string) => (Array.isArray(folder) ? folder : resolve(folder)),
    })
    .check(givenOnce)
    .demandCommand(1, 'Name a command.')
    .recommendCommands()
    .strict()
    .locale('en')
    // The bundle has none of yargs's locale files, and the English one rewords only this.
    .updateStrings({ 'Implications failed:': 'Missing dependent arguments:' })
    .version(version)
    .exitProcess(false)
    .fail((message: string | null, error: Error) => {
      throw message === null ? error : new UsageError(`${message}\nRun "snowsteward --help" for usage.`);
    });
  withoutHelpOnFailure(parser);
  // A command that is named loads alone, so that it does not wait for the others' libraries.
  const all = Object.entries(COMMANDS);
  const named = all.filter(([name]) => name === args[0]);
  for (const [, load] of named.length > 0 ? named : all) (await load()).command(parser);
  await parser.parseAsync();
}

export async function run(args: string[]): Promise<void> {
  try {
    await dispatch(args);
  } catch (error) {
    printError(explain(error));
    process.exitCode = 2;
  }
}
