// Checks tables a batch at a time, and hands the results to the recorder.
import { type Home, UNREADABLE } from '../../shared/contract/stored.js';
import { attempt } from '../db/execute.js';
import { type Insert, writeRows } from '../db/write-rows.js';
import { flatMapped, indexedBy, ruleKey } from '../lists.js';
import { ONE_SECOND } from '../messages/time.js';
import type { CheckedTable } from '../native/wanted.js';
import type { LiveRule } from '../rules/rule.js';
import type { DmfProblem } from '../run/ask-native.js';
import type { Loaded } from '../run/load.js';
import type { Measurement } from '../run/measurement.js';
import { readingResult, type Stamp } from '../run/result.js';
import type { TableState } from '../state/kinds.js';
import type { Result } from '../state/results.js';
import { acceptedBeforehand } from './announced.js';
import { closingOf, failedAs, LASTED } from './closing.js';
import { isDeparting, recordDeparting } from './departing.js';
import { withGroups } from './failing-groups.js';
import { hasRowsResult } from './has-rows.js';
import type { Job } from './jobs.js';
import { keepRows } from './keep-rows.js';
import { askAnomaly, type Judged } from './measure/ask-anomaly.js';
import { askColumns } from './measure/ask-columns.js';
import { measureRows } from './measure/ask-incremental.js';
import { asParsed, fromDmf } from './measure/by-dmf.js';
import type { TableMeasurement } from './measure/by-sql.js';
import { Histories } from './measure/history.js';
import { carriedResult, type Inputs } from './measure/unchanged.js';
import { consultNative } from './native-runs.js';

/** Marks an error that is the whole table's, so that its rules share one page. */
function blamed(reading: Measurement | undefined, table: TableMeasurement): Measurement | undefined {
  if (reading?.error === undefined || table.error === undefined) return reading;
  return { ...reading, error: `${UNREADABLE} ${reading.error}` };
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

  constructor(home: Home, loaded: Loaded, inputs: Inputs) {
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
    const { home, loaded } = this;
    const { recorder } = loaded;
    const began = Date.now();
    // Whole seconds on top of the database's clock, which JavaScript's need not agree with.
    const measurementTime = loaded.moment.now + Math.floor((began - this.startedAt) / 1000) * ONE_SECOND;
    const stamp: Stamp = { runId: loaded.moment.id, measurementTime, source: 'MEASURED' };
    const native = consultNative(home, loaded, given, this.warnings);
    const byDmf = indexedBy(native.measured, ({ key }) => key);
    const references = indexedBy(native.references, ({ key }) => key);
    const jobs = given.map((job) => ({ ...job, rules: job.rules.map((rule) => asParsed(rule, byDmf)) }));

    const carried = new Map<LiveRule, Result | undefined>();
    const all = flatMapped(jobs, (job) => job.rules);
    for (const rule of all) carried.set(rule, carriedResult(recorder, rule, this.inputs, stamp));
    const due = all.filter((rule) => carried.get(rule) === undefined);
    const bySql = measureRows(home, loaded, jobs, due, this.warnings);
    const byColumns = this.measureColumns(due, (rule) => references.get(ruleKey(rule))?.id);
    const banded = due.filter(
      (rule) => rule.criteria.fail.kind === 'band' && rule.method.by !== 'nothing' && !bySql.readings.get(rule)?.error,
    );
    const byBand = banded.length === 0 ? undefined : attempt(() => askAnomaly(home, loaded, banded, bySql, stamp));
    const millis = Math.round((Date.now() - began) / jobs.length);

    for (const { watched, rules } of jobs) {
      const table = bySql.tables.get(watched.tableName) ?? {};
      const own = rules.map((rule) => {
        const reading = bySql.readings.get(rule) ?? byColumns.get(rule) ?? fromDmf(byDmf.get(ruleKey(rule)), table);
        const kept = carried.get(rule);
        if (byBand !== undefined && banded.includes(rule)) {
          if (!byBand.ok) return this.judged(watched, rule, stamp, byBand, false);
          const { result, closing } = byBand.value.get(rule) as Judged;
          return this.closed(watched, rule, result, closing, table.hasRows === false);
        }
        return kept === undefined
          ? this.judged(watched, rule, stamp, blamed(reading, table), table.hasRows === false)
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

  private judged(
    watched: CheckedTable,
    rule: LiveRule,
    stamp: Stamp,
    measured: Measurement | undefined,
    isEmpty: boolean,
  ): Result {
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
      watched,
      rule,
      withGroups(rule, result, watched.table?.spec),
      step.ok && step.value.lasted === true ? LASTED : undefined,
      isEmpty,
    );
  }

  private closed(
    watched: CheckedTable,
    rule: LiveRule,
    found: Result,
    known: string | undefined,
    isEmpty: boolean,
  ): Result {
    const accepted = acceptedBeforehand(this.loaded, found);
    const result: Result = accepted === undefined ? found : { ...found, status: 'PASSED' };
    const closing = accepted ?? known ?? closingOf(this.loaded, rule, result, isEmpty);
    const message = closing === undefined ? result.message : `${result.message} It ${closing}.`;
    const { recorder } = this.loaded;
    const last = recorder.isOpen(rule) ? recorder.lastResult(rule)?.state : undefined;
    const added = this.add({ ...result, message, inputs: this.inputs.get(rule), failedAs: failedAs(last) }, closing);
    // Snowflake's own runs keep no rows, so ours is the first that can.
    if (result.status === 'FAILED' && (last?.status !== 'FAILED' || last.source === 'NATIVE')) {
      this.warnings.push(...keepRows(this.home, this.loaded, rule, watched.table?.spec.keepRows));
    }
    return added;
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
