import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Position } from '../dsl/position.js';
import { packagePath } from './assets.js';
import { type ProjectFiles, readSource } from './find-files.js';
import { LoadProblem } from './problem.js';
import { tsc } from './tsc.js';

/** Node's globals and modules, untyped: a project need not install their types, which are also slow to read. */
const NODE_TYPES = [
  'declare var console: any, process: any, Buffer: any, URL: any, TextDecoder: any, TextEncoder: any, fetch: any;',
  'declare var setTimeout: any, setInterval: any, clearTimeout: any, clearInterval: any;',
  'declare var setImmediate: any, queueMicrotask: any, performance: any, crypto: any, atob: any, btoa: any;',
  'declare var URLSearchParams: any, AbortController: any, AbortSignal: any;',
  ...['Buffer', 'URL', 'URLSearchParams'].map((name) => `interface ${name} { [member: string]: any }`),
  'declare function structuredClone<T>(value: T): T;',
  'interface ImportMeta { url: string; filename: string; dirname: string }',
  ...['node:*', ...builtinModules].map((name) => `declare module '${name}';`),
].join('\n');

/** Top-level `await` in a file with no import or export. It is checked as a script, and runs as a module. */
const ONLY_IN_MODULES = [1375, 1431];

const compilerOptions = {
  target: 'es2023',
  lib: ['es2023'],
  module: 'preserve',
  moduleResolution: 'bundler',
  paths: { snowsteward: [packagePath('dist/index.d.ts')] },
  types: [],
  strict: true,
  noImplicitAny: false,
  isolatedModules: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  noEmit: true,
};

interface TscError {
  readonly at: Position;
  readonly number: number;
  readonly message: string;
}

/** One pass of `tsc` over these files and all that they import. */
async function errorsIn(root: string, files: string[], signal: AbortSignal, ...flags: string[]): Promise<TscError[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'snowsteward-'));
  try {
    writeFileSync(join(scratch, 'node.d.ts'), NODE_TYPES);
    writeFileSync(join(scratch, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['node.d.ts', ...files] }));
    const printed = await tsc(root, ['--project', scratch, ...flags], signal);
    // The further lines of an error are indented.
    return (printed.match(/^\S.*(?:\r?\n .*)*/gm) ?? []).map((error) => parseError(root, error));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function parseError(root: string, error: string): TscError {
  const [, file, line, column, number, message = ''] = /^(.+?)\((\d+),(\d+)\): error TS(\d+): (.*)/s.exec(error) ?? [];
  if (file === undefined) throw new Error(error);
  const at = { file: resolve(root, file), line: Number(line), column: Number(column) };
  return { at, number: Number(number), message };
}

function isReadable(path: string): boolean {
  try {
    readSource(path);
    return true;
  } catch {
    // The thread that runs the files reports why.
    return false;
  }
}

function isUsersMistake({ at: { file }, number }: TscError): boolean {
  return !/[/\\]node_modules[/\\]/.test(file) && !ONLY_IN_MODULES.includes(number);
}

/** The syntax errors and type errors of a project. Throws if they cannot be found out. */
export async function typeCheck({ root, config, rules }: ProjectFiles, signal: AbortSignal): Promise<LoadProblem[]> {
  const files = [config, ...rules].filter(isReadable);
  const errors = await errorsIn(root, files, signal);
  // `tsc` prints both sorts alike, and checks no types while any file has a syntax error.
  const syntax = errors.length === 0 ? [] : await errorsIn(root, files, signal, '--noCheck');
  // After a file's first syntax error, the parser is guessing.
  const broken = new Map(syntax.toReversed().map((error) => [error.at.file, error]));
  const sound = files.filter((file) => !broken.has(file));
  const types = broken.size === 0 ? errors : await errorsIn(root, sound, signal);
  return [
    ...[...broken.values()].map(
      ({ at, message }) => new LoadProblem(at, 'syntax-error', message, 'Correct the syntax.'),
    ),
    ...types
      .filter((error) => !broken.has(error.at.file) && isUsersMistake(error))
      .map(({ at, message }) => new LoadProblem(at, 'type-error', message, 'Correct the name or the value.')),
  ];
}
