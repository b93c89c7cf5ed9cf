// OpenMetadata's test cases, wherever a workflow, a suite or an API response holds them.
import type { Draft } from '../draft/draft.js';
import { columnNamed } from '../draft/expr.js';
import { exactName } from '../draft/names.js';
import { MOMENTS } from '../draft/row-tests.js';
import { withDefaults } from '../draft/rule.js';
import { Item, Unusable } from '../source/item.js';
import { definitionNamed, tableOf } from './definitions.js';

export function findTestCases(item: Item): Item[] {
  if (item.has('testDefinitionName') || item.has('testDefinition')) return [item];
  return (item.isMap ? item.fields() : item.isList ? item.items() : []).flatMap(findTestCases);
}

export function readTestCases(draft: Draft, file: string, root: Item, given: string | undefined): void {
  const workflow = root.get('source').get('sourceConfig').get('config').get('entityFullyQualifiedName');
  for (const entry of findTestCases(root)) {
    const definition = entry.get('testDefinitionName', 'testDefinition');
    const kind = (definition.isMap ? definition.get('name', 'fullyQualifiedName') : definition).text();
    const [, linked, linkedColumn] =
      /^<#E::table::(.+?)(?:::columns::(.+))?>$/.exec(entry.get('entityLink').optionalText() ?? '') ?? [];
    const name = entry.get('name').optionalText();

    function tables(): string[] {
      const qualified = linked ?? workflow.optionalText();
      if (qualified === undefined && given === undefined) throw new Unusable('It names no table. Pass --table.');
      return [qualified === undefined ? String(given) : tableOf(qualified)];
    }

    draft.add({ file, line: entry.line, label: name ?? kind }, tables, (table) => {
      const rulesFor = definitionNamed(kind);
      if (entry.get('useDynamicAssertion').flag())
        throw new Unusable('Its bounds are learnt. The nearest is check.anomaly.');
      const values = entry.get('parameterValues').items();
      const parameters = entry.withFields(
        values.map((each) => new Item(each.get('value').content, each.get('name').text(), each.line)),
      );
      const column = (): string => exactName(linkedColumn ?? entry.get('columnName').text());
      const dated = /^column/.test(kind) && MOMENTS.includes(draft.table(table).types.get(column())?.type ?? 'any');
      const rules = rulesFor({ scope: { table }, parameters, value: () => columnNamed(column()), dated });
      return withDefaults(rules, { name, description: entry.get('description').optionalText() });
    });
  }
}
