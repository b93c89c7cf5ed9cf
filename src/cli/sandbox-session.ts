import { buildProject } from '../compiler/build-project.js';
import { generatedFolder, readGenerated } from '../compiler/output/read-generated.js';
import type { OnDemand } from '../compiler/plan/on-demand.js';
import { PROJECT_PATH } from '../compiler/render/project.js';
import { findTableFiles, type TableFile } from '../local/data/find-files.js';
import { loadData } from '../local/data/load-data.js';
import { DeployError, openAccount, type Build } from '../local/deploy.js';
import { createFunctions, readFunctions } from '../local/functions.js';
import { InputError } from '../local/input-error.js';
import { prepareSandbox, type Sandbox } from '../sandbox/index.js';
import { UsageError, type ExitCode } from './command.js';
import { printDiagnostics } from './diagnostics.js';
import { clearProgress, printNote, showProgress } from './progress.js';
import { dataFolderOf, readOptionsOf, startTimeOf, type SandboxArguments } from './sandbox-options.js';

/** Runs a command, and turns input that it cannot use into messages and exit code 2. */
export async function reportingBadInput(run: () => Promise<ExitCode>): Promise<ExitCode> {
  try {
    return await run();
  } catch (error) {
    clearProgress();
    if (error instanceof DeployError) throw new UsageError(error.message);
    if (!(error instanceof InputError)) throw error;
    printDiagnostics(error.diagnostics);
    return 2;
  }
}

/** Builds in memory: these commands never write to generated/. */
export async function buildForSandbox(
  args: SandboxArguments,
  onDemand?: OnDemand,
): Promise<Build & { readonly data: TableFile[] }> {
  prepareSandbox();
  const folder = dataFolderOf(args);
  // A script may run files of generated/, so this build takes their identity.
  const previous = new Map(
    [...readGenerated(generatedFolder(args.project, args.env))].filter(([path]) => path === PROJECT_PATH),
  );
  const build = await buildProject(args.project, { env: args.env, onDemand, previous, note: printNote });
  if (build.kind === 'refused') throw new InputError(build.diagnostics);
  return { ...build, data: folder === undefined ? [] : findTableFiles(folder, build.model, printNote) };
}

export async function openWithData(
  args: SandboxArguments,
  { model }: Build,
  data: readonly TableFile[],
  open = openAccount,
): Promise<Sandbox> {
  const read = readOptionsOf(args);
  const sandbox = open(model, { now: startTimeOf(args) });
  createFunctions(sandbox, model, readFunctions(args.project));
  await loadData(sandbox, model, data, { read, note: printNote, progress: showProgress });
  return sandbox;
}

export function showDeploying(path: string): void {
  showProgress(`Deploying ${path}`);
}
