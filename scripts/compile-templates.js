// Handlebars takes far longer to compile a template than to fill it, so that is done here, once.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Handlebars from 'handlebars';

const OPTIONS = { strict: true, noEscape: true, preventIndent: true };

/** Writes the compiled templates by their paths under `templates/`, without `.hbs`. Gives the problems found. */
export function compileTemplates(root, sources) {
  const problems = [];
  const entries = sources.map(([path, source]) => {
    try {
      const name = path.slice('templates/'.length, -'.hbs'.length);
      return `${JSON.stringify(name)}: ${Handlebars.precompile(source.replaceAll('\r\n', '\n'), OPTIONS)},\n`;
    } catch (error) {
      problems.push(`${path}: ${error.message}`);
      return '';
    }
  });
  writeFileSync(join(root, 'dist/templates.cjs'), `module.exports = {\n${entries.join('')}};\n`);
  return problems;
}
