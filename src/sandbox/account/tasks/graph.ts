import { refusal } from '../objects/arguments.js';
import { formatName, type FullName } from '../relation.js';
import type { GraphNode } from './graph-run.js';
import { isRoot, type Task, type TaskSpec } from './task.js';

/** A graph as it stood when a run began. */
export interface Graph {
  readonly root: Task;
  readonly nodes: readonly GraphNode<Task>[];
  readonly finalizer: Task | undefined;
}

const MAX_TASKS = 1000;
const MAX_LINKS = 100;

export function ancestorsOf(spec: TaskSpec): Set<Task> {
  const found = new Set(spec.finalizes ? [spec.finalizes] : spec.parents);
  for (const task of found) for (const parent of task.spec.parents) found.add(parent);
  return found;
}

export function childrenOf(task: Task, all: readonly Task[]): Task[] {
  return all.filter((each) => each.spec.parents.includes(task));
}

export function finalizerOf(task: Task, all: readonly Task[]): Task | undefined {
  return all.find((each) => each.spec.finalizes === task);
}

/** Throws if one of these tasks is a started root. */
export function requireSuspendedRoot(tasks: Iterable<Task>): void {
  const root = [...tasks].find((task) => task.started && isRoot(task.spec));
  if (!root) return;
  const message = `Unable to update graph with root task ${formatName(root.name)} since that root task is not suspended.`;
  throw refusal(message, '091421');
}

/** Checks the links of a task that is being made, or of `self`. Cycles and second roots pass until RESUME. */
export function checkLinks(name: FullName, spec: TaskSpec, all: readonly Task[], self?: Task): void {
  const { parents, finalizes } = spec;
  const others = all.filter((task) => task !== self);
  requireSuspendedRoot(ancestorsOf(spec));
  for (const linked of finalizes ? [finalizes] : parents) {
    if (linked === self) throw refusal(`Task ${formatName(name)} cannot depend on itself.`);
    if (linked.name.database !== name.database || linked.name.schema !== name.schema) {
      throw refusal(`Task ${formatName(name)} must be in the same schema as ${formatName(linked.name)}.`);
    }
    if (linked.spec.finalizes) throw refusal(`The finalizer task ${formatName(linked.name)} cannot have children.`);
    if (childrenOf(linked, others).length >= MAX_LINKS && !finalizes) {
      throw refusal(`Task ${formatName(linked.name)} cannot have more than ${MAX_LINKS} children.`);
    }
  }
  if (parents.length > MAX_LINKS) throw refusal(`A task cannot have more than ${MAX_LINKS} predecessors.`);
  if (!finalizes) return;
  if (parents.length > 0 || (self && childrenOf(self, all).length > 0)) {
    throw refusal('A finalizer task cannot have predecessors or children.');
  }
  if (!isRoot(finalizes.spec))
    throw refusal(`Task ${formatName(finalizes.name)} is not a root, so it cannot be finalized.`);
  if (finalizerOf(finalizes, others)) throw refusal(`Task ${formatName(finalizes.name)} already has a finalizer.`);
}

export function descendantsOf(root: Task, all: readonly Task[]): Task[] {
  const members = new Set([root]);
  for (const task of members) for (const child of childrenOf(task, all)) members.add(child);
  return [...members].filter((task) => task !== root);
}

export function graphOf(root: Task, all: readonly Task[]): Graph {
  const waiting = descendantsOf(root, all);
  const finalizer = finalizerOf(root, all);
  if (waiting.length + (finalizer ? 2 : 1) > MAX_TASKS)
    throw refusal(`A task graph cannot have more than ${MAX_TASKS} tasks.`);
  const ordered = new Set([root]);
  while (ordered.size <= waiting.length) {
    const ready = waiting.filter((task) => !ordered.has(task) && task.spec.parents.every((each) => ordered.has(each)));
    if (ready.length === 0)
      throw refusal(`The graph of ${formatName(root.name)} has a cycle or more than one root task.`);
    for (const task of ready) ordered.add(task);
  }
  const nodes = [...ordered].map((task) => ({ task, parents: task.spec.parents, resumed: task.started }));
  return { root, nodes, finalizer: finalizer?.started ? finalizer : undefined };
}
