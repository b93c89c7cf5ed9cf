import { EngineError, type TextRows } from './bridge.js';
import { Database } from './database.js';

/** A query that names no table. Its text is the same from run to run, and what varies is in `values`. */
export interface Shape {
  readonly sql: string;
  readonly values: readonly string[];
}

interface Plan {
  readonly number: number;
  usable: boolean;
  readonly volatile: boolean;
  /** The latest first. */
  results: readonly { readonly values: readonly string[]; readonly rows: TextRows }[];
}

/** DuckDB SQL whose rows may differ from run to run. The clock is a constant in translated SQL. */
export const VOLATILE = /(?:uuid\w*|random)\(|callUserFunction|\b(?:TABLE)?SAMPLE\b/i;

/** A fault inside DuckDB can spoil the whole database. */
const FATAL = /^FATAL/i;

const MAX_PLANS = 3000;
const RESULTS_PER_PLAN = 6;
const MAX_RESULT_ROWS = 1000;

/**
 * The plans of shapes, shared by the sandboxes of a process. On a few rows DuckDB spends five times as long parsing
 * and planning a query as running it, and it keeps a prepared statement's plan only if that scans no table.
 */
export class Plans {
  private static readonly bySetup = new Map<string, Plans>();
  /** The least recently used comes first. */
  private readonly known = new Map<string, Plan>();

  private constructor(private readonly database: Database) {}

  static of(setup: string): Plans {
    const plans = Plans.bySetup.get(setup) ?? new Plans(new Database(setup));
    Plans.bySetup.set(setup, plans);
    return plans;
  }

  open(): void {
    this.database.open();
  }

  /** The rows of each. Undefined if one fails: the query as it was written then tells whether that is an error. */
  run(shapes: readonly Shape[]): TextRows[] | undefined {
    const fresh = new Map<string, Plan>();
    const runs = shapes.map(({ sql, values }) => {
      const plan = this.known.get(sql) ?? this.newPlan(sql, fresh);
      this.known.delete(sql);
      this.known.set(sql, plan);
      const earlier = plan.results.find((result) => result.values.every((value, index) => value === values[index]));
      return { plan, values, rows: earlier?.rows };
    });
    this.prepare(fresh);
    if (!runs.every(({ plan }) => plan.usable)) return undefined;
    const due = runs.filter(({ rows }) => !rows);
    const results = this.attempt(() =>
      this.database.execute(due.map(({ plan, values }) => ({ plan: plan.number, values }))),
    );
    due.forEach((run, index) => {
      const { plan, values } = run;
      const rows = (run.rows = results?.[index]);
      if (!rows || plan.volatile || rows.length > MAX_RESULT_ROWS) return;
      plan.results = [{ values, rows }, ...plan.results].slice(0, RESULTS_PER_PLAN);
    });
    return results && runs.map(({ rows }) => rows ?? []);
  }

  private newPlan(sql: string, fresh: Map<string, Plan>): Plan {
    const [oldest] = this.known.size < MAX_PLANS ? [] : this.known;
    const number = oldest?.[1].number ?? this.known.size;
    if (oldest) this.known.delete(oldest[0]);
    const plan = { number, usable: false, volatile: VOLATILE.test(sql), results: [] };
    fresh.set(sql, plan);
    return plan;
  }

  private prepare(fresh: ReadonlyMap<string, Plan>): void {
    this.attempt(() => {
      const errors = this.database.prepare([...fresh].map(([sql, { number }]) => ({ plan: number, sql })));
      const fatal = errors.find((error) => FATAL.test(error ?? ''));
      if (fatal !== undefined) throw new EngineError(fatal);
      [...fresh.values()].forEach((plan, index) => (plan.usable = errors[index] === undefined));
    });
  }

  private attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      if (FATAL.test(error.message)) {
        this.known.clear();
        this.database.close();
      }
      return undefined;
    }
  }
}
