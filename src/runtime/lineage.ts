/** `downstream` reads `upstream`. Both are canonical names; `kind` says what `downstream` is, such as `view`. */
export interface Link {
  readonly upstream: string;
  readonly downstream: string;
  readonly kind: string;
}

/** Every link that lies downstream of these tables, nearest first. */
export function linksFrom(tables: readonly string[], byUpstream: ReadonlyMap<string, readonly Link[]>): Link[] {
  const reached = new Set(tables);
  const links: Link[] = [];
  for (const name of reached) {
    for (const link of byUpstream.get(name) ?? []) {
      links.push(link);
      reached.add(link.downstream);
    }
  }
  return links;
}
