// The callers' side of DQ_NATIVE, which alone knows DMFs. A table that has none costs no statement.
import type { Home } from '../../shared/contract/stored.js';
import { attempt } from '../db/execute.js';
import type { Moment } from '../db/read-parts.js';
import { callEngine } from '../engine.js';
import { ruleKey } from '../lists.js';
import type { CheckedTable } from '../native/wanted.js';
import type { Definition, LiveRule } from '../rules/rule.js';
import type { Memory } from '../state/memory.js';
import type { Known, Loaded } from './load.js';
import type { Staging } from '../../shared/sql/staging.js';

export interface DmfProblem {
  readonly table: string;
  readonly rule?: string;
  readonly message: string;
}

export interface NativeQuestion {
  readonly tables: readonly string[];
  /** The keys of the rules that only a DMF can measure. */
  readonly rules: readonly string[];
  /** That of the run which asks. */
  readonly moment: Moment;
  readonly staging?: Staging;
}

/** A rule as DQ_NATIVE parsed and measured it. The value is text, as JSON has no NaN or infinity. */
export interface DmfMeasurement extends Pick<Definition, 'criteria' | 'method'> {
  readonly key: string;
  readonly value?: string;
  readonly exact?: string;
  readonly error?: string;
  readonly code?: number;
}

/** What one of Snowflake's own runs measured for a rule. */
export interface NativeRun extends Pick<Definition, 'criteria'> {
  readonly key: string;
  readonly at: number;
  readonly text: string;
  readonly dmf: string;
  /** The DMF gives 0 for a pass, and no value. */
  readonly isVerdict: boolean;
}

export interface NativeAnswer {
  readonly problems: readonly DmfProblem[];
  /** The REF_ID of each rule that Snowflake has been running on a schedule of its own. */
  readonly references: readonly { readonly key: string; readonly id: string }[];
  /** What those runs found since the last look, oldest first, and how far that look has now come. */
  readonly runs: readonly NativeRun[];
  readonly memories: readonly Memory[];
  readonly measured: readonly DmfMeasurement[];
}

export function needsDmf({ method }: LiveRule): boolean {
  return method.by === 'dmf' || method.by === 'unparsed';
}

export function involvesDmfs(loaded: Known, { tableName, rules }: CheckedTable): boolean {
  const wanted = rules.some((rule) => rule.row.spec?.native !== undefined || needsDmf(rule));
  return wanted || loaded.recall('dmf', tableName)?.attached === true;
}

/** Has the tables' DMFs put right and, with `measure`, these rules of theirs measured. It never throws. */
export function askNative(
  home: Home,
  loaded: Loaded,
  action: 'repair' | 'measure',
  asked: readonly CheckedTable[],
  rules: readonly LiveRule[] = [],
): NativeAnswer {
  const nothing = { problems: [], references: [], runs: [], memories: [], measured: [] };
  const tables = asked.filter((one) => involvesDmfs(loaded, one)).map(({ tableName }) => tableName);
  const own = rules.filter(needsDmf);
  const { moment, staging } = loaded;
  if ((staging === undefined ? tables : own).length === 0) return nothing;
  const question: NativeQuestion = { tables, rules: own.map(ruleKey), moment, staging };
  const called = attempt(
    () =>
      callEngine(
        home,
        'DQ_NATIVE',
        staging === undefined ? action : 'measureStaged',
        question,
      ) as Partial<NativeAnswer>,
  );
  if (called.ok) return { ...nothing, ...called.value };
  const method = { by: 'nothing', error: called.error } as const;
  return {
    ...nothing,
    problems: tables.map((table) => ({ table, message: called.error })),
    measured: own.map((rule) => ({ key: ruleKey(rule), criteria: rule.criteria, method })),
  };
}
