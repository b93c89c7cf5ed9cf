import { attempt, type Attempt } from './execute.js';
import { readParts, type Part } from './read-parts.js';

/** Reads every item's rows in one statement or, if that fails, one by one, so that a bad item spoils only itself. */
export function readEach<Item, Row>(
  items: readonly Item[],
  partOf: (item: Item) => Part<Row>,
): Map<Item, Attempt<Row[]>> {
  const found = new Map<Item, Attempt<Row[]>>();
  if (items.length === 0) return found;
  const together = attempt(() => {
    const parts: Record<string, Part<Row>> = {};
    items.forEach((item, at) => (parts[`part${at}`] = partOf(item)));
    return readParts<Record<string, Row>>(parts);
  });
  items.forEach((item, at) => {
    if (together.ok) found.set(item, { ok: true, value: together.value[`part${at}`] ?? [] });
    else if (items.length === 1) found.set(item, together);
    else readEach([item], partOf).forEach((rows) => found.set(item, rows));
  });
  return found;
}
