import Handlebars from 'handlebars';

export interface Templates {
  /** Paths under `templates/` without `.hbs`, sorted. */
  readonly names: readonly string[];
  /** Every string in the context must already be SQL: nothing is escaped here. */
  fill(name: string, context: object): string;
}

const OPTIONS = { strict: true, noEscape: true, preventIndent: true };

/** Each template is also a partial, under its name without the extension: `{{> alert}}`. */
export function compileTemplates(sources: ReadonlyMap<string, string>): Templates {
  const handlebars = Handlebars.create();
  const compiled = new Map<string, Handlebars.TemplateDelegate<object>>();
  for (const [path, source] of sources) {
    if (!path.endsWith('.hbs')) continue;
    const name = path.slice(0, -'.hbs'.length);
    const template = handlebars.compile<object>(source.replaceAll('\r\n', '\n'), OPTIONS);
    compiled.set(name, template);
    handlebars.registerPartial(name.replace(/\.\w+$/, ''), template);
  }
  return {
    names: [...compiled.keys()].sort(),
    fill(name, context) {
      const template = compiled.get(name);
      if (template === undefined) throw new Error(`The template ${name}.hbs is missing: reinstall Snowsteward.`);
      return template(context);
    },
  };
}
