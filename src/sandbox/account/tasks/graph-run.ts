/** What one attempt at a graph needs to know of a task. */
export interface GraphNode<T> {
  readonly task: T;
  readonly parents: readonly T[];
  readonly resumed: boolean;
}

export type Outcome = 'SUCCEEDED' | 'FAILED' | 'SKIPPED';

/**
 * Makes one attempt at a graph, whose nodes are in dependency order with the root first, and returns the outcome of
 * each task that was scheduled. A task that succeeded in an `earlier` attempt keeps that outcome and is not run.
 */
export function attemptGraph<T>(
  nodes: readonly GraphNode<T>[],
  earlier: ReadonlyMap<T, Outcome>,
  run: (node: GraphNode<T>) => Outcome,
): Map<T, Outcome> {
  const outcomes = new Map<T, Outcome>();
  const suspended = new Set(nodes.filter((node, index) => index > 0 && !node.resumed).map((node) => node.task));
  for (const node of nodes) {
    if (suspended.has(node.task)) continue;
    // A suspended parent counts as having succeeded, so long as one parent is resumed.
    const waitsFor = node.parents.filter((parent) => !suspended.has(parent));
    if (waitsFor.length === 0 && node.parents.length > 0) continue;
    if (waitsFor.some((parent) => outcomes.get(parent) !== 'SUCCEEDED')) continue;
    const before = earlier.get(node.task);
    outcomes.set(node.task, before === undefined || before === 'FAILED' ? run(node) : before);
  }
  return outcomes;
}
