import type { Call, Expr } from './ast.js';

/** The nodes under `root` that pass a test, without those inside them. Subqueries are entered only if `deep`. */
export function findNodes(root: unknown, test: (node: Expr) => boolean, deep: boolean = false): Expr[] {
  const found: Expr[] = [];
  // A list and no recursion, as the tree may be deeper than the stack.
  const pending = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== 'object' || node === null) continue;
    if (test(node as Expr)) found.push(node as Expr);
    else for (const key in node) if (deep || key !== 'query') pending.push(node[key as keyof object]);
  }
  return found;
}

/** The dotted name of the function that a node calls, or ''. */
export function calledName(node: Expr): string {
  return node.kind === 'call' && node.name.kind === 'name' ? node.name.parts.join('.') : '';
}

export function findCalls(root: unknown, name: RegExp): Call[] {
  return findNodes(root, (node) => node.kind === 'call' && name.test(calledName(node))) as Call[];
}

/** The calls that have an OVER clause. */
export function findWindows(root: unknown): Expr[] {
  return findNodes(root, (node) => node.kind === 'call' && node.over !== undefined);
}
