// Makes dist/ from src/. Each step is skipped while its inputs are unchanged.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { bundlePage } from './bundle-page.js';
import { bundleProgram } from './bundle-program.js';
import { compileTemplates } from './compile-templates.js';
import { emitterHash, runEmitter } from './run-emitter.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const stampsFile = join(root, 'dist/.stamps.json');
const modulesFile = join(root, 'dist/.modules.json');

function filesUnder(folder, suffix) {
  return readdirSync(join(root, folder), { recursive: true })
    .filter((path) => path.endsWith(suffix))
    .map((path) => `${folder}/${path.replaceAll(sep, '/')}`)
    .sort();
}

const tools = ['package-lock.json', ...filesUnder('scripts', '.js')].reduce(
  (hash, path) => hash.update(readFileSync(join(root, path))),
  createHash('sha1').update(process.version),
);

/** Also changes when the tools do. */
const hashOf = (text) => tools.copy().update(text).digest('hex');

const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});

/** Runs `step` unless it has already run on these inputs. Returns the problems that it found, then or now. */
async function whenChanged(name, inputs, step) {
  const stamps = readJson(stampsFile);
  const hash = () => hashOf(JSON.stringify(inputs()));
  if (stamps[name]?.hash === hash()) return stamps[name].problems;
  const problems = await step();
  writeFileSync(stampsFile, JSON.stringify({ ...stamps, [name]: { hash: hash(), problems } }));
  return problems;
}

/** Runs `tsc` as a build of rules does, so dist/ must hold the JavaScript by now. Gives the problems found. */
async function tsc(project) {
  const { tsc } = await import('../dist/compiler/load/tsc.js');
  const errors = await tsc(root, ['--project', project]);
  return errors === '' ? [] : [errors.trim()];
}

/** Transpiles the modules that have changed, removes what is left of those that are gone, and bundles the command line. */
async function transpile(modules) {
  const outputOf = (path) => path.replace(/^src/, 'dist').replace(/\.ts$/, '.js');
  const hashes = Object.fromEntries(modules.map(([path, text]) => [outputOf(path), hashOf(text)]));
  const earlier = readJson(modulesFile);
  const present = new Set(filesUnder('dist', '.js'));
  for (const output of present) if (!(output in hashes)) rmSync(join(root, output));
  const isCurrent = (output) => present.has(output) && earlier[output] === hashes[output];
  const changed = modules.map(([path]) => path).filter((path) => !isCurrent(outputOf(path)));
  const options = { absWorkingDir: root, outbase: 'src', outdir: 'dist', target: 'node20', logLevel: 'silent' };
  try {
    await build({ ...options, entryPoints: changed });
  } catch (error) {
    return [error.message];
  }
  writeFileSync(modulesFile, JSON.stringify(hashes));
  chmodSync(join(root, 'dist/cli/main.js'), 0o755);
  return bundleProgram(root);
}

async function emit(sources) {
  const { procedures, problems } = await runEmitter(root, new Map(sources));
  writeFileSync(join(root, 'dist/procedures.json'), JSON.stringify(procedures));
  return problems;
}

function declare() {
  for (const stale of filesUnder('dist', '.d.ts')) rmSync(join(root, stale));
  return tsc('tsconfig.types.json');
}

/** Writes the JavaScript, the procedure bodies, the templates, the report's page and the DSL's declarations, even if types do not check. */
export async function compile() {
  mkdirSync(join(root, 'dist'), { recursive: true });
  const sources = [...filesUnder('src', '.ts'), ...filesUnder('src', '.css')]
    .filter((path) => !path.endsWith('.d.ts'))
    .map((path) => [path, readFileSync(join(root, path), 'utf8')]);
  const templates = filesUnder('templates', '.hbs').map((path) => [path, readFileSync(join(root, path), 'utf8')]);
  const within = (...starts) => sources.filter(([path]) => starts.some((start) => path.startsWith(`src/${start}`)));
  const runtime = within('runtime/', 'shared/');
  const modules = sources.filter(([path]) => !path.startsWith('src/report/page/'));
  // The DSL, and whatever it was last seen to import.
  const declared = () =>
    within(
      'index',
      'compiler/dsl/',
      ...filesUnder('dist', '.d.ts').map((path) => path.slice('dist/'.length, -'d.ts'.length)),
    );

  const broken = await whenChanged(
    'javascript',
    () => modules,
    () => transpile(modules),
  );
  if (broken.length > 0) return broken;
  return [
    ...(await whenChanged(
      'procedures',
      () => [runtime, emitterHash(root)],
      () => emit(runtime),
    )),
    ...(await whenChanged(
      'page',
      () => within('report/'),
      () => bundlePage(root),
    )),
    ...(await whenChanged(
      'templates',
      () => templates,
      () => compileTemplates(root, templates),
    )),
    ...(await whenChanged('declarations', declared, declare)),
  ];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const problems = await compile();
  if (problems.length === 0 && !process.argv.includes('--no-check')) problems.push(...(await tsc('tsconfig.json')));
  for (const problem of problems) console.error(problem);
  process.exitCode = problems.length > 0 ? 1 : 0;
}
