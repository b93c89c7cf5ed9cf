// From a check and its parsed arguments to the SQL, the words and the native forms of a rule.
import type { Column } from './column.js';
import { declaredTypes } from './declared-types.js';
import { fingerprintOf } from './fingerprint.js';
import { grouped, groupsOf, type Grouping } from './groups.js';
import type { CheckKind, CheckMeaning } from './kind.js';
import type { Lowered, NativeForm } from './lowered.js';
import { measuring } from './measuring.js';
import { customForm, IN_DMF, lacking, systemForm, unfitColumn, type Lacking } from './native.js';
import type { Expression } from './operands.js';
import { declared, describeNarrowing, keepingUndated, labelOf, narrowed, type Narrowing, type Scope } from './scope.js';
import { NOW, windowStarts } from './time.js';

export interface ScopeArgs extends Narrowing {
  readonly onEmpty?: 'pass' | 'fail' | undefined;
  readonly groupBy?: readonly Grouping[] | undefined;
}

/** Everything that is named anywhere among a rule's arguments. */
export interface Mentions {
  readonly columns: readonly Column[];
  readonly tables: readonly string[];
  readonly expressions: readonly Expression[];
}

export interface Lowering {
  readonly lowered: Lowered;
  readonly reading: CheckMeaning;
  /** With the rule's own narrowing. */
  readonly scope: Scope;
  /** Its native forms, the best first. They are made only for a table that may use them. */
  natives(): (NativeForm | Lacking)[];
}

function read(kind: CheckKind, args: ScopeArgs, table: Scope): { reading: CheckMeaning; scope: Scope } {
  const scope = { ...table, where: narrowed(args, table), nullPasses: args.onEmpty === 'pass' };
  const own = kind.read(args as never, { ...scope, groups: groupsOf(args.groupBy ?? [], scope) });
  const reading = { ...own, criteria: { ...own.criteria, onEmpty: args.onEmpty ?? own.criteria.onEmpty } };
  const { groupBy = [] } = args;
  return {
    reading: groupBy.length === 0 || own.series !== undefined ? reading : grouped(reading, groupBy, scope),
    scope,
  };
}

function meaningOf({ says }: CheckMeaning, args: ScopeArgs, scope: Scope): string {
  const empty =
    args.onEmpty === undefined ? '' : ` With nothing to measure, it ${args.onEmpty === 'pass' ? 'passes' : 'fails'}.`;
  return `${[says, ...describeNarrowing(args, scope)].join(', ')}.${empty}`;
}

function whyNotNative(kind: CheckKind, mentions: Mentions): string | undefined {
  if (kind.family === 'history') return 'it compares runs';
  if (kind.family === 'tables') return 'it compares tables';
  if (kind.family === 'structure') return 'it reads the list of columns';
  const unfit = unfitColumn(mentions.columns.filter((column) => !column.byName));
  if (unfit !== undefined) return `a DMF cannot be relied on to take the ${unfit.type} column ${labelOf(unfit)}`;
  return mentions.expressions.find(({ notNative }) => notNative !== undefined)?.notNative;
}

/** Checks whose SQL means the same on a column of any type. */
const FOR_ANY_TYPE = ['notNull', 'unique', 'distinctCount', 'satisfies', 'references', 'reconcilesRows', 'dmf'];

/** The columns whose declared type the SQL is written for. An author's own SQL, and a grouping, take the real one. */
function typedColumns(kind: CheckKind, args: ScopeArgs, { columns, expressions }: Mentions, table: Scope): Column[] {
  const untyped = new Set<unknown>([...expressions.flatMap((each) => each.columns), ...(args.groupBy ?? [])]);
  const own = FOR_ANY_TYPE.includes(kind.kind) || kind.family === 'structure' ? [] : columns;
  return [
    ...own.filter((column) => !untyped.has(column)),
    ...(args.window ? [declared(args.window.column, table)] : []),
  ];
}

export function lower(kind: CheckKind, given: ScopeArgs, mentioned: Mentions, table: Scope): Lowering {
  const args = ['column', 'row', 'key', 'metric'].includes(kind.family) ? keepingUndated(given, table) : given;
  const { reading, scope } = read(kind, args, table);
  const named = [args.window?.column, ...(args.groupBy ?? [])].filter((each) => typeof each === 'string');
  const mentions = { ...mentioned, columns: [...mentioned.columns, ...named.map((name) => declared(name, table))] };
  const own = new Set(mentions.columns.filter((column) => column.table === table.table).map(({ name }) => name));
  const uses = table.columns.filter(({ name }) => own.has(name));
  const reads = new Set([...mentions.tables, ...mentions.columns.map((column) => column.table)]);
  reads.delete(table.table);
  const parts = measuring(reading, scope);
  const readsClock = [parts.valueSql, parts.filterSql].some((part) => part?.text.includes(NOW.text));
  // Whether undated rows are in scope follows from the rest of the rule, so the fingerprint does without it.
  const written = args.undated === true ? read(kind, given, table) : { reading, scope };
  const lowered: Lowered = {
    ...parts,
    fingerprint: fingerprintOf(written.reading, written.scope),
    criteria: reading.criteria,
    unit: reading.unit ?? (reading.measure.kind === 'rows' ? 'failing rows' : undefined),
    meaning: meaningOf(reading, args, scope),
    uses: uses.map(({ name }) => name),
    types: declaredTypes(typedColumns(kind, args, mentioned, table), table.table, false),
    reads: [...reads].sort(),
    windows: windowStarts([parts.valueSql, parts.baseSql, parts.filterSql]),
    windowSeconds: args.window?.last,
    volatile:
      readsClock || ['history', 'native'].includes(kind.family) || mentions.expressions.some((each) => each.volatile),
  };

  function natives(): (NativeForm | Lacking)[] {
    const system = systemForm(reading, scope);
    if (system !== undefined && kind.family === 'native') return [system, lacking('another rule has its DMF')];
    const reason = whyNotNative(kind, mentions);
    if (reason !== undefined) return [lacking(reason)];
    const inDmf = read(kind, args, { ...table, ...IN_DMF });
    return [...(system === undefined ? [] : [system]), customForm(inDmf.reading, inDmf.scope, uses)];
  }
  return { lowered, reading, scope, natives };
}
