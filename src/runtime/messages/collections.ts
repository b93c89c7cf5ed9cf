/** The items by key, both in order of first appearance. */
export function groupedBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group === undefined) groups.set(keyOf(item), [item]);
    else group.push(item);
  }
  return groups;
}

/** `Array.prototype.flatMap`, which ES2017 lacks. */
export function flatMapped<T, U>(items: readonly T[], expand: (item: T) => readonly U[]): U[] {
  const all: U[] = [];
  for (const item of items) for (const each of expand(item)) all.push(each);
  return all;
}

/** The first item with each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return flatMapped(Array.from(groupedBy(items, keyOf).values()), (group) => group.slice(0, 1));
}
