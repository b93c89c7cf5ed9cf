import { authoredQuery, operandOf } from '../draft/authored.js';
import { q } from '../draft/expr.js';
import { judged, queryMetric } from '../draft/measure.js';
import { freshness, SECONDS } from '../draft/metrics.js';
import { type Rule, withDefaults } from '../draft/rule.js';
import { type Item, Unusable } from '../source/item.js';
import { type Macros, rendered } from './jinja.js';
import { condition } from './test.js';

/** A manifest spells "no freshness" as a block of nulls. */
export function hasLimit(block: Item): boolean {
  return ['warn_after', 'error_after'].some((key) => block.get(key).get('count').given);
}

/** `settings` has `freshness`, and `loaded_at_field` or `loaded_at_query`. */
export function sourceFreshness(table: string, settings: Item, macros: Macros): Rule[] {
  const block = rendered(settings.get('freshness'), macros);
  const seconds = (key: string): number | undefined =>
    block
      .get(key)
      .get('count')
      .ifGiven((count) => count.number() * block.get(key).get('period').choice(SECONDS));
  const [fail, warn] = [seconds('error_after'), seconds('warn_after')];
  const [field, query] = [settings.get('loaded_at_field'), settings.get('loaded_at_query').optionalText()];
  if (query !== undefined) {
    const text = rendered(settings.get('loaded_at_query'), { ...macros, this: () => table }).text();
    const age = q`SELECT DATE_PART(EPOCH_SECOND, SYSDATE()) - DATE_PART(EPOCH_SECOND, (${authoredQuery(text)}))`;
    const [most, calm] = [fail, warn].map((max) => (max === undefined ? undefined : { max }));
    return withDefaults(judged(queryMetric(age), { fail: most, warn: calm }), { key: 'fresh' });
  }
  if (!field.given)
    throw new Unusable('It has no loaded_at_field, so dbt asks when the table was last altered. Name a column.');
  const scope = { table, where: condition(block.get('filter')) };
  return withDefaults(freshness(scope, operandOf(rendered(field, macros).text()), { fail, warn }), { key: 'fresh' });
}
