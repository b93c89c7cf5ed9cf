import { Item } from '../source/item.js';

/** Fills in `${NAME}` and `${var.NAME}` from a file's own `variables`. Others stay, and skip the check that has them. */
export function withVariables(item: Item, variables: Item): Item {
  if (!variables.given) return item;
  const filled = (text: string): string =>
    text.replace(/\$\{\s*(?:var\.)?(\w+)\s*\}/g, (whole, name: string) => {
      const variable = variables.get(name);
      return (variable.isMap ? variable.get('default') : variable).optionalText() ?? whole;
    });
  const inner = (each: Item): Item => withVariables(each, variables);
  let { content } = item;
  if (item.isMap) content = item.withFields(item.fields().map(inner)).content;
  else if (item.isList) content = item.items().map(inner);
  else if (typeof content === 'string') content = filled(content);
  return new Item(content, filled(item.key), item.line);
}
