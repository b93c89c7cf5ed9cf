import * as z from 'zod';
import { link, oneOrMany } from '../checks/args.js';
import { DEFAULT_SENSITIVITY } from '../checks/history.js';
import { refuse } from '../checks/refusal.js';
import type { Definition, MonitorData } from '../dsl/definitions.js';
import type { TablePattern } from '../../shared/contract/monitor.js';
import { canonicalName, nameParts } from '../../shared/sql/names.js';
import type { Context } from './context.js';
import type { Monitor } from './model.js';
import { scheduleSchema } from './schedule.js';
import { patternOf } from './selection.js';
import { severity, stewardsSchema } from './stewards.js';

const patterns = oneOrMany(patternOf(3, 'RAW.*'));

const MONITOR = z.strictObject({
  tables: patterns,
  except: patterns.default([]),
  steward: stewardsSchema.optional(),
  schedule: scheduleSchema.optional(),
  severity: severity.optional(),
  sensitivity: z.number().positive().default(DEFAULT_SENSITIVITY),
  runbook: link.optional(),
});

export function patternText(pattern: TablePattern): string {
  return pattern.map((part) => (/^[A-Z0-9_$*]+$/.test(part) ? part : canonicalName([part]))).join('.');
}

/** Completed, and mapped to the environment. It throws a Refusal. */
function wholePattern(parts: readonly string[], context: Context): TablePattern {
  if (parts.length === 3 && parts[0]?.includes('*')) {
    const fix = "Name each database in a pattern of its own, such as 'RAW.*.*'.";
    refuse('bad-name', `The pattern ${parts.join('.')} has a * in its database.`, fix);
  }
  const [database = '', schema = '', table = ''] = nameParts(context.objectName(canonicalName(parts)));
  return [database, schema, table];
}

function readMonitor({ options: given, at }: MonitorData, context: Context): Monitor | undefined {
  const { problems, defaults, config } = context;
  const options = problems.parse(MONITOR, given, at, 'the monitor');
  if (options === undefined) return undefined;
  const stewards = options.steward && context.stewards.resolve(options.steward, at);
  return problems.attempt(at, () => {
    const tables = options.tables.map((parts) => wholePattern(parts, context));
    if (tables.length === 0) refuse('bad-name', 'The monitor has no pattern.', "Give one, such as tables: 'RAW.*'.");
    if (tables.some(([database, schema]) => database === config.home.database && schema === config.home.schema))
      refuse(
        'bad-name',
        'A monitor cannot watch the home schema.',
        'Name another schema, or give the config another `home`.',
      );
    return {
      name: tables.map(patternText).join(', '),
      tables,
      except: options.except.map((parts) => wholePattern(parts, context)),
      schedule: context.schedule(options.schedule ?? defaults.schedule),
      severity: options.severity ?? severity.safeParse(defaults.severity).data ?? 'error',
      sensitivity: options.sensitivity,
      stewards,
      runbook: options.runbook,
    };
  });
}

/** Sorted by name. */
export function readMonitors(definitions: readonly Definition[], context: Context): Monitor[] {
  const places = new Map<string, string>();
  const monitors = definitions.flatMap((each) => {
    const monitor = each.kind === 'monitor' ? readMonitor(each, context) : undefined;
    for (const text of monitor?.tables.map(patternText) ?? []) {
      const first = places.get(text);
      if (first === undefined) places.set(text, context.problems.place(each.at));
      else
        context.problems.report(
          each.at,
          'duplicate-monitor',
          `${text} is also watched at ${first}.`,
          'Keep one of them.',
        );
    }
    return monitor ?? [];
  });
  return monitors.sort((a, b) => (a.name < b.name ? -1 : 1));
}
