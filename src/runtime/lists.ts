/** Cuts a list, in order, into groups whose weights add up to `limit` at most. A heavier item is a group by itself. */
export function inGroupsOf<T>(items: readonly T[], limit: number, weigh: (item: T) => number): T[][] {
  const groups: T[][] = [];
  let current: T[] = [];
  let weight = 0;
  for (const item of items) {
    weight += weigh(item);
    if (groups.length === 0 || weight > limit) {
      current = [];
      groups.push(current);
      weight = weigh(item);
    }
    current.push(item);
  }
  return groups;
}

export function groupedBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group === undefined) groups.set(keyOf(item), [item]);
    else group.push(item);
  }
  return groups;
}

export function indexedBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T> {
  return new Map(items.map((item): [string, T] => [keyOf(item), item]));
}

/** ES2017 has no `flatMap`. */
export function flatMapped<T, U>(items: readonly T[], expand: (item: T) => readonly U[]): U[] {
  const all: U[] = [];
  for (const item of items) for (const part of expand(item)) all.push(part);
  return all;
}

export function distinct<T>(items: readonly T[]): T[] {
  return Array.from(new Set(items));
}

export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** A key for maps of things that belong to a rule. */
export function ruleKey(of: { readonly tableName: string; readonly ruleName: string }): string {
  return JSON.stringify([of.tableName, of.ruleName]);
}

/** The first item with each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return flatMapped(Array.from(groupedBy(items, keyOf).values()), (group) => group.slice(0, 1));
}
