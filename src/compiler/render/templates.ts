import type Handlebars from 'handlebars';
import runtime from 'handlebars/runtime.js';

export interface Templates {
  /** Paths under `templates/` without `.hbs`, sorted. */
  readonly names: readonly string[];
  /** Every string in the context must already be SQL: nothing is escaped here. */
  fill(name: string, context: object): string;
}

/** Each template is also a partial, under its name without the extension: `{{> alert}}`. */
export function linkTemplates(specifications: Readonly<Record<string, TemplateSpecification>>): Templates {
  const partials: Record<string, Handlebars.TemplateDelegate> = {};
  const compiled = new Map<string, Handlebars.TemplateDelegate<object>>();
  for (const [name, specification] of Object.entries(specifications)) {
    const template = (runtime as typeof Handlebars).template<object>(specification);
    compiled.set(name, template);
    partials[name.replace(/\.\w+$/, '')] = template;
  }
  return {
    names: [...compiled.keys()].sort(),
    fill(name, context) {
      const template = compiled.get(name);
      if (template === undefined) throw new Error(`The template ${name}.hbs is missing: reinstall Snowsteward.`);
      return template(context, { partials });
    },
  };
}
