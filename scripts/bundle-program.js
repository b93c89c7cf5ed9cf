// Makes one file of the command line and its libraries: Node takes a second to load them as a thousand modules.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** The bundle is a copy of the libraries that these files belong to, so their licences go with it. */
function licencesOf(root, files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return [...folders].sort().map((folder) => {
    const read = (file) => readFileSync(join(root, folder, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    return [`=== ${name} ${version} (${license}) ===`, ...texts.map(read)].join('\n\n');
  });
}

/** CommonJS, because only a script can start from cached bytecode on Node 20. Gives the problems found. */
export async function bundleProgram(root) {
  const folder = join(root, 'dist/cli');
  for (const name of readdirSync(folder)) if (name.endsWith('.bytecode')) rmSync(join(folder, name));
  try {
    const { metafile } = await build({
      absWorkingDir: root,
      entryPoints: ['dist/cli/program.js'],
      outfile: 'dist/cli/program.cjs',
      bundle: true,
      platform: 'node',
      format: 'cjs',
      target: 'node20',
      mainFields: ['module', 'main'],
      // A module asks for its own address only to find the package's root, or the packages installed beside it.
      define: { 'import.meta.url': 'moduleUrl' },
      banner: {
        js: `'use strict'; const moduleUrl = require('node:url').pathToFileURL(__dirname + '/../compiler/load/assets.js').href;`,
      },
      metafile: true,
      logLevel: 'silent',
    });
    writeFileSync(join(folder, 'LICENSES.txt'), licencesOf(root, Object.keys(metafile.inputs)).join('\n\n'));
    const { saveBytecode } = await import('../dist/cli/bytecode.js');
    saveBytecode(join(folder, 'program.cjs'));
    return [];
  } catch (error) {
    return [error.message];
  }
}
