import type { Value } from '../../api.js';
import { invalidValue } from '../../syntax/objects/properties.js';
import { optionalText, refusal, requiredText } from '../objects/arguments.js';
import type { Runs } from '../objects/background.js';
import { readConfig } from '../objects/config.js';
import type { Arguments, Registry } from '../registry.js';
import { formatName } from '../relation.js';
import { ancestorsOf } from './graph.js';
import type { TaskRun } from './task-run.js';

const MAX_RETURN_BYTES = 10_000;

/** The functions through which a running task learns about its run. Each raises outside a task. */
export function installTaskFunctions(registry: Registry, runs: Runs<TaskRun>): void {
  const define = (
    name: string,
    parameter: string,
    call: (run: TaskRun, argument: Arguments[number]) => Value,
  ): void => {
    registry.functions.set(name, {
      parameters: [parameter],
      returns: 'VARCHAR',
      call: (context, [argument]) => call(runs.current(context, name), argument),
    });
  };
  define('SYSTEM$TASK_RUNTIME_INFO', 'KEY', (run, key) => runtimeInfo(run, requiredText(key, 'KEY')));
  define('SYSTEM$GET_TASK_GRAPH_CONFIG', 'PATH?', (run, path) => readConfig(run.group.config, optionalText(path)));
  define('SYSTEM$GET_PREDECESSOR_RETURN_VALUE', 'TASK_NAME?', (run, name) => predecessorValue(run, optionalText(name)));
  define('SYSTEM$SET_RETURN_VALUE', 'VALUE', (run, value) => {
    const text = optionalText(value);
    if (Buffer.byteLength(text ?? '') > MAX_RETURN_BYTES) throw refusal("A task's return value is limited to 10 kB.");
    run.returnValue = text;
    return text ?? null;
  });
  registry.functions.set('SYSTEM$CURRENT_USER_TASK_NAME', {
    parameters: [],
    returns: 'VARCHAR',
    call: (context) => formatName(runs.current(context, 'SYSTEM$CURRENT_USER_TASK_NAME').task.name),
  });
}

function runtimeInfo({ task, group }: TaskRun, key: string): string | null {
  const { graph, lastSuccess } = group;
  const facts: Record<string, string | null> = {
    CURRENT_TASK_NAME: formatName(task.name),
    CURRENT_ROOT_TASK_NAME: formatName(graph.root.name),
    CURRENT_ROOT_TASK_UUID: graph.root.id,
    CURRENT_TASK_GRAPH_ID: null,
    CURRENT_TASK_GRAPH_NAME: null,
    CURRENT_TASK_GRAPH_RUN_GROUP_ID: group.id,
    CURRENT_TASK_GRAPH_ORIGINAL_SCHEDULED_TIMESTAMP: new Date(group.scheduled).toISOString(),
    LAST_SUCCESSFUL_TASK_GRAPH_RUN_GROUP_ID: lastSuccess?.id ?? null,
    LAST_SUCCESSFUL_TASK_GRAPH_ORIGINAL_SCHEDULED_TIMESTAMP: lastSuccess
      ? new Date(lastSuccess.scheduled).toISOString()
      : null,
  };
  const fact = facts[key.toUpperCase()];
  if (fact === undefined) throw invalidValue('KEY', key);
  return fact;
}

/** The name is matched with its letter case. A finalizer has no predecessors. */
function predecessorValue({ spec, group }: TaskRun, name: string | undefined): string | null {
  const ancestors = spec.finalizes ? [] : [...ancestorsOf(spec)];
  const named = name === undefined ? spec.parents : ancestors.filter((task) => task.name.name === name);
  const [run, another] = named.flatMap((task) => group.latest.get(task) ?? []);
  if (another)
    throw refusal('SYSTEM$GET_PREDECESSOR_RETURN_VALUE needs a task name when there are several predecessors.');
  if (!run) throw refusal(`Task '${name ?? ''}' is not a resumed predecessor of this task.`);
  return run.returnValue ?? null;
}
