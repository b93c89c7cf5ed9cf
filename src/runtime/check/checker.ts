// Checks tables a batch at a time, and hands the results to the recorder.
import { type Home, type TableSpec, UNREADABLE } from '../../shared/contract/stored.js';
import { attempt } from '../db/execute.js';
import { type Insert, writeRows } from '../db/write-rows.js';
import { askNative, type DmfMeasurement, type DmfProblem, type NativeAnswer } from '../run/ask-native.js';
import { flatMapped, indexedBy, ruleKey } from '../lists.js';
import { askAnomaly, type Judged } from './measure/ask-anomaly.js';
import { askColumns } from './measure/ask-columns.js';
import { askIncremental } from './measure/ask-incremental.js';
import { measureBySql, type TableMeasurement } from './measure/by-sql.js';
import { Histories } from './measure/history.js';
import type { Measurement } from '../run/measurement.js';
import { carriedResult, type Inputs } from './measure/unchanged.js';
import { ONE_SECOND } from '../messages/time.js';
import type { LiveRule } from '../rules/rule.js';
import { callEngine } from '../engine.js';
import type { RowsToKeep } from '../state/kept-rows.js';
import type { Result } from '../state/results.js';
import { closingOf, failedAs, LASTED, needsOwnPass } from './closing.js';
import { isDeparting, recordDeparting } from './departing.js';
import { failingGroupsInWords } from './failing-groups.js';
import { nativeResults } from './native-runs.js';
import type { Job } from './jobs.js';
import { hasRowsResult } from './has-rows.js';
import type { Loaded } from '../run/load.js';
import { readingResult, type Stamp } from '../run/result.js';
import type { TableState } from '../state/kinds.js';
import { takeAnnounced } from './announced.js';

function asParsed(rule: LiveRule, byDmf: ReadonlyMap<string, DmfMeasurement>): LiveRule {
  const parsed = byDmf.get(ruleKey(rule));
  return parsed === undefined ? rule : { ...rule, criteria: parsed.criteria, method: parsed.method };
}

function fromDmf(measured: DmfMeasurement | undefined, table: TableMeasurement): Measurement | undefined {
  if (measured?.method.by !== 'dmf') return undefined;
  const error = table.error ?? measured.error;
  if (error !== undefined) return { error };
  const rows = measured.method.native.filter === undefined ? table.rows : undefined;
  return { value: measured.value === undefined ? undefined : Number(measured.value), exact: measured.exact, rows };
}

/** Marks an error that is the whole table's, so that its rules share one page. */
function blamed(reading: Measurement | undefined, table: TableMeasurement): Measurement | undefined {
  if (reading?.error === undefined || table.error === undefined) return reading;
  return { ...reading, error: `${UNREADABLE} ${reading.error}` };
}

/** @part keepRows */
function askToKeep(
  home: Home,
  { recorder, staging }: Loaded,
  rule: LiveRule,
  wanted: NonNullable<TableSpec['keepRows']>,
): void {
  const incidentId = recorder.incidents.openOf(rule)?.incidentId;
  if (incidentId === undefined || staging !== undefined) return;
  const input: RowsToKeep = { ...wanted, incidentId, row: rule.row };
  callEngine(home, 'DQ_UPKEEP', 'keepRows', input);
}

export class Checker {
  /** This run's own result for each rule. */
  readonly results: Result[];
  /** What went wrong beside the measuring. */
  readonly warnings: DmfProblem[];
  /** What this run saw of each table as a whole. */
  readonly tables: Map<string, TableMeasurement>;
  private readonly home: Home;
  private readonly loaded: Loaded;
  private readonly inputs: Inputs;
  private readonly startedAt: number;
  private histories: Histories | undefined;
  private pending: Insert[];

  constructor(home: Home, loaded: Loaded, jobs: readonly Job[], inputs: Inputs) {
    this.results = [];
    this.warnings = [];
    this.tables = new Map();
    this.home = home;
    this.loaded = loaded;
    this.startedAt = Date.now();
    this.inputs = inputs;
    this.pending = [];
  }

  check(given: readonly Job[]): void {
    const { loaded } = this;
    const { recorder } = loaded;
    const began = Date.now();
    // Whole seconds on top of the database's clock, which JavaScript's need not agree with.
    const measurementTime = loaded.moment.now + Math.floor((began - this.startedAt) / 1000) * ONE_SECOND;
    const stamp: Stamp = { runId: loaded.moment.id, measurementTime, source: 'MEASURED' };
    const native = this.consultNative(given);
    const byDmf = indexedBy(native.measured, ({ key }) => key);
    const references = indexedBy(native.references, ({ key }) => key);
    const jobs = given.map((job) => ({ ...job, rules: job.rules.map((rule) => asParsed(rule, byDmf)) }));

    const carried = new Map<LiveRule, Result | undefined>();
    const all = flatMapped(jobs, (job) => job.rules);
    for (const rule of all) carried.set(rule, carriedResult(recorder, rule, this.inputs, stamp));
    const due = all.filter((rule) => carried.get(rule) === undefined);
    // It throws in a project that has no incremental table, as its code is not deployed there.
    const inPart = attempt(() => askIncremental(this.home, loaded, jobs, due, this.warnings));
    const bySql = inPart.ok
      ? inPart.value
      : measureBySql(due, (rule) => recorder.lastResult(rule)?.state.status === 'ERROR');
    const byColumns = this.measureColumns(due, (rule) => references.get(ruleKey(rule))?.id);
    const banded = due.filter(
      (rule) => rule.criteria.fail.kind === 'band' && rule.method.by !== 'nothing' && !bySql.readings.get(rule)?.error,
    );
    const byBand = banded.length === 0 ? undefined : attempt(() => askAnomaly(this.home, loaded, banded, bySql, stamp));
    const millis = Math.round((Date.now() - began) / jobs.length);

    for (const { watched, rules } of jobs) {
      const table = bySql.tables.get(watched.tableName) ?? {};
      const own = rules.map((rule) => {
        const reading = bySql.readings.get(rule) ?? byColumns.get(rule) ?? fromDmf(byDmf.get(ruleKey(rule)), table);
        const kept = carried.get(rule);
        if (byBand !== undefined && banded.includes(rule)) {
          if (!byBand.ok) return this.judged(rule, stamp, byBand, false);
          const { result, closing } = byBand.value.get(rule) as Judged;
          return this.closed(rule, result, closing, table.hasRows === false);
        }
        return kept === undefined
          ? this.judged(rule, stamp, blamed(reading, table), table.hasRows === false)
          : this.add(kept);
      });
      const isFailing = own.some(({ status }) => status === 'FAILED');
      for (const result of hasRowsResult(loaded, watched, { reading: table, isFailing, stamp })) this.add(result);
      this.tables.set(watched.tableName, table);
      this.rememberTable(watched.tableName, table, millis);
    }
  }

  /** Writes all that is collected, in one transaction. */
  flush(write: typeof writeRows = writeRows): void {
    write(this.loaded.recorder.take().concat(this.pending));
    this.pending = [];
  }

  private add(result: Result, closing?: string): Result {
    this.loaded.recorder.add(result, closing);
    this.results.push(result);
    return result;
  }

  private judged(rule: LiveRule, stamp: Stamp, measured: Measurement | undefined, isEmpty: boolean): Result {
    const reading = measured ?? { error: rule.method.by === 'nothing' ? rule.method.error : 'It was not measured.' };
    const step = attempt(() => this.advance(rule, reading, isEmpty));
    const result = step.ok
      ? readingResult(rule, stamp, reading, step.value.earlier)
      : readingResult(rule, stamp, { error: step.error }, []);
    if (isDeparting(this.loaded.recorder, result)) {
      recordDeparting(this.loaded.recorder, result);
      // The run's own answer keeps the ERROR, so that no gate opens on it.
      this.results.push(result);
      return result;
    }
    return this.closed(
      rule,
      this.withGroups(rule, result),
      step.ok && step.value.lasted === true ? LASTED : undefined,
      isEmpty,
    );
  }

  private withGroups(rule: LiveRule, result: Result): Result {
    const groups = rule.row.spec?.groups;
    if (groups === undefined || result.status !== 'FAILED' || (result.metricCount ?? 0) === 0) return result;
    const named =
      this.specOf(rule)?.showValues === true ? attempt(() => failingGroupsInWords(rule, groups)) : undefined;
    return named?.ok === true ? { ...result, message: `${result.message} ${named.value}` } : result;
  }

  private closed(rule: LiveRule, found: Result, known: string | undefined, isEmpty: boolean): Result {
    const announced = this.loaded.recall('announced', rule.tableName, rule.ruleName);
    const taken = announced === undefined ? undefined : attempt(() => takeAnnounced(this.loaded, found));
    const isAccepted = taken?.ok === true && taken.value;
    const result: Result = isAccepted ? { ...found, status: 'PASSED' } : found;
    const closing = isAccepted
      ? `was accepted beforehand by ${announced?.by}`
      : (known ?? closingOf(this.loaded, rule, result, isEmpty));
    const message = closing === undefined ? result.message : `${result.message} It ${closing}.`;
    const { recorder } = this.loaded;
    const last = recorder.isOpen(rule) ? recorder.lastResult(rule)?.state : undefined;
    const added = this.add({ ...result, message, inputs: this.inputs.get(rule), failedAs: failedAs(last) }, closing);
    // Snowflake's own runs keep no rows, so ours is the first that can.
    if (result.status === 'FAILED' && (last?.status !== 'FAILED' || last.source === 'NATIVE')) this.keepRows(rule);
    return added;
  }

  private keepRows(rule: LiveRule): void {
    const wanted = this.specOf(rule)?.keepRows;
    if (wanted === undefined) return;
    const kept = attempt(() => askToKeep(this.home, this.loaded, rule, wanted));
    if (!kept.ok) this.warnings.push({ table: rule.tableName, message: `No rows were kept: ${kept.error}` });
  }

  private specOf(rule: LiveRule): TableSpec | undefined {
    return this.loaded.tables.find(({ tableName }) => tableName === rule.tableName)?.table?.spec;
  }

  private advance(rule: LiveRule, reading: Measurement, isEmpty: boolean): ReturnType<Histories['advance']> {
    if (rule.criteria.fail.kind !== 'change') return { earlier: [] };
    this.histories = this.histories ?? new Histories(this.loaded);
    return this.histories.advance(rule, reading, isEmpty);
  }

  private measureColumns(
    due: readonly LiveRule[],
    referenceOf: (rule: LiveRule) => string | undefined,
  ): Map<LiveRule, Measurement> {
    const rules = due.filter(({ method }) => method.by === 'columns');
    if (rules.length === 0) return new Map();
    const got = attempt(() => askColumns(this.home, this.loaded, rules, referenceOf));
    if (!got.ok) return new Map(rules.map((rule): [LiveRule, Measurement] => [rule, { error: got.error }]));
    this.pending.push(got.value.changes);
    for (const memory of got.value.memories) this.loaded.recorder.remember(memory);
    return new Map(rules.map((rule, at): [LiveRule, Measurement] => [rule, got.value.readings[at] as Measurement]));
  }

  /** Has the tables' DMFs repaired, and logs what Snowflake's own runs found. */
  private consultNative(jobs: readonly Job[]): NativeAnswer {
    const { recorder } = this.loaded;
    const tables = jobs.map((job) => job.watched);
    const asked = flatMapped(jobs, (job) => job.rules);
    const answer = askNative(this.home, this.loaded, 'measure', tables, asked);
    this.warnings.push(...answer.problems);
    const wary = new Set(
      flatMapped(tables, ({ rules }) => rules.filter((rule) => needsOwnPass(this.loaded, rule)).map(ruleKey)),
    );
    const judged = attempt(() => (answer.runs.length === 0 ? [] : nativeResults(this.loaded, answer.runs)));
    if (!judged.ok) {
      for (const { tableName } of tables) this.warnings.push({ table: tableName, message: judged.error });
      return answer;
    }
    for (const memory of answer.memories) recorder.remember(memory);
    for (const result of judged.value) {
      if (result.status !== 'PASSED' || !wary.has(ruleKey(result)) || !recorder.isOpen(result)) recorder.add(result);
    }
    return answer;
  }

  private rememberTable(tableName: string, reading: TableMeasurement, millis: number): void {
    const before = this.loaded.recall('table', tableName);
    const state: TableState = {
      millis: reading.hasRows === undefined ? before?.millis : millis,
      rows: reading.rows ?? before?.rows,
      hadRows: before?.hadRows === true || reading.hasRows === true,
      trouble: reading.error === undefined ? undefined : 'unreadable',
    };
    this.loaded.recorder.remember({ kind: 'table', tableName, item: '', state });
  }
}
