// What extendTable adds to a table: options, and overrides of its rules.
import * as z from 'zod';
import { refuse, shown } from '../checks/refusal.js';
import { isKind, type Definition, type ExtensionData, type Options, type TableData } from '../dsl/definitions.js';
import type { Position } from '../dsl/position.js';
import type { Context } from './context.js';
import type { Problems } from './problems.js';

const MAX_LISTED = 20;

/** An extension adds to these, and replaces any other option. */
const LISTS = ['tags', 'suites', 'consumers', 'criticalColumns', 'madeFrom'];

const EXTENSION = z.object({ override: z.record(z.string(), z.looseObject({})).default({}) });

/** By the canonical name of their table. Those of a table that the project lacks are reported. */
export function extensionsByTable(definitions: readonly Definition[], context: Context): Map<string, ExtensionData[]> {
  const { problems } = context;
  const byTable = new Map<string, ExtensionData[]>();
  const exported = new Set(definitions.flatMap((each) => (each.kind === 'table' ? [each.name] : [])));
  for (const extension of definitions.filter((each) => each.kind === 'extension')) {
    problems.attempt(extension.at, () => {
      const { table } = extension;
      if (!isKind(table, 'table'))
        refuse('bad-option', `${shown(table)} cannot be extended.`, 'Give what defineTable() returned.');
      const { name: written } = table as TableData;
      if (!exported.has(written))
        refuse('unknown-table', `${written} is extended, but not exported.`, 'Export it from a file under rules/.');
      const name = context.objectName(written);
      byTable.set(name, [...(byTable.get(name) ?? []), extension]);
    });
  }
  return byTable;
}

/** Files have no order, so two extensions cannot both set one thing. */
class Claims {
  private readonly first = new Map<string, Position>();

  constructor(private readonly problems: Problems) {}

  claim(what: string, at: Position): void {
    const other = this.first.get(what);
    if (other === undefined) return void this.first.set(what, at);
    const message = `Another extension of the table sets ${what}, at ${this.problems.place(other)}.`;
    this.problems.report(at, 'duplicate-option', message, 'Set it in one of them.');
  }
}

/** The table's parsed options, with those of its extensions. `parse` reports faults at the extension that has them. */
export function extendedOptions<Parsed extends Options>(
  own: Parsed,
  extensions: readonly ExtensionData[],
  parse: (extension: ExtensionData) => Parsed | undefined,
  problems: Problems,
): Parsed {
  const options: Record<string, unknown> = { ...own };
  const claims = new Claims(problems);
  for (const extension of extensions) {
    for (const [name, value] of Object.entries(parse(extension) ?? {}).filter(([, each]) => each !== undefined)) {
      if (!LISTS.includes(name)) claims.claim(name, extension.at);
      options[name] = LISTS.includes(name) ? [options[name] ?? [], value].flat() : value;
    }
  }
  return options as Parsed;
}

export interface Override {
  readonly args: Options;
  readonly at: Position;
}

export class Overrides {
  private readonly byRule = new Map<string, Override>();
  /** The names of the rules that could be overridden. */
  private readonly offered = new Set<string>();

  constructor(
    extensions: readonly ExtensionData[],
    private readonly problems: Problems,
  ) {
    const claims = new Claims(problems);
    for (const { override, at } of extensions) {
      const parsed = problems.parse(EXTENSION, { override }, at, 'the extension');
      for (const [rule, args] of Object.entries(parsed?.override ?? {})) {
        for (const option of Object.keys(args)) claims.claim(`${option} of ${rule}`, at);
        this.byRule.set(rule, { args: { ...this.byRule.get(rule)?.args, ...args }, at });
      }
    }
  }

  take(rule: string): Override | undefined {
    this.offered.add(rule);
    return this.byRule.get(rule);
  }

  /** Call it once each of the table's rules has been offered. */
  reportUntaken(table: string): void {
    const names = [...this.offered].slice(0, MAX_LISTED).join(', ');
    const fix = names === '' ? 'Remove the override.' : `Remove the override, or name one of its rules: ${names}.`;
    for (const [rule, { at }] of this.byRule) {
      if (!this.offered.has(rule)) this.problems.report(at, 'unknown-rule', `${table} has no rule ${rule}.`, fix);
    }
  }
}
