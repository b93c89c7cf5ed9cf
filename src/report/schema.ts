// The items that account/report.sql exports. People keep exports, so later releases must keep reading all of this.
import * as z from 'zod';

/** Format 2 only adds to format 1. */
export const EXPORT_FORMAT = 2;

const text = z.string();
const optionalText = text.nullish();
const number = z.number().nullish();
const names = z.array(text).default([]);
/** Seconds since 1970, up to the year 9999. */
const time = z.number().min(0).max(253_402_300_799);
const scope = { scope: text, name: text };

export const headSchema = z.object({ format: z.number(), home: text, at: time, items: z.number() });

/**
 * Time, status, value, and the lower and upper bound of the limit that decided. Format 2 adds the severity, the rows
 * checked, and whether the rule was then defined as it is now.
 */
const pastResult = z.tuple([time, optionalText, number, number, number, optionalText, number, z.boolean().nullish()]);

/** A number of many digits is stored as text. */
const amount = z.union([z.number(), text.transform(Number)]).optional();
const limit = z.object({
  kind: text,
  min: amount,
  max: amount,
  above: amount,
  below: amount,
  num: number,
  den: number,
});

export const itemSchemas = {
  rules: z.object({
    table: text,
    rule: text,
    status: z.enum(['PASSED', 'FAILED', 'ERROR', 'SKIPPED', 'WAITING']),
    overdue: z.boolean().default(false),
    severity: optionalText,
    value: number,
    rowsChecked: number,
    message: optionalText,
    meaning: optionalText,
    description: optionalText,
    at: time.nullish(),
    suites: names,
    stewards: names,
    history: z.array(pastResult).default([]),
    /** When its unbroken run of bad results began. */
    since: time.nullish(),
    /** How long a pass stands without a newer result. */
    freshSeconds: number,
    unit: optionalText,
    criteria: z.object({ fail: limit, warn: limit.optional() }).nullish(),
    runbook: optionalText,
  }),
  incidents: z.object({
    id: text,
    table: text,
    rule: text,
    severity: optionalText,
    state: text,
    assignee: optionalText,
    openedAt: time.nullish(),
    finding: optionalText,
    stewards: names,
    runbook: optionalText,
  }),
  /** The table `*` stands for each that has no item. */
  pauses: z.object({
    table: text,
    paused: z.boolean(),
    since: time.nullish(),
    until: time.nullish(),
    by: optionalText,
    note: optionalText,
  }),
  health: z.object({ object: optionalText, severity: text, since: time, detail: optionalText, fix: optionalText }),
  kpis: z.object({
    ...scope,
    table: optionalText,
    score: number,
    successRate: number,
    incidents: number,
    minutesToDetect: number,
    minutesToResolve: number,
  }),
  /** Each day has its date, score and success rate. */
  trends: z.object({ ...scope, days: z.array(z.tuple([z.iso.date(), number, number])) }),
  coverage: z.object({
    table: text,
    rules: z.number(),
    columns: number,
    covered: z.number(),
    uncovered: names,
    uncoveredCritical: names,
  }),
  profiles: z.object({
    table: text,
    column: text,
    place: number,
    type: optionalText,
    at: time,
    rows: number,
    sampled: z.boolean().default(false),
    nullRate: number,
    distinct: number,
    min: number,
    max: number,
    mean: number,
    median: number,
    minLength: number,
    maxLength: number,
    earliest: optionalText,
    latest: optionalText,
  }),
  links: z.object({ from: text, to: text, kind: optionalText }),
  steps: z.object({
    pipeline: text,
    step: text,
    kind: optionalText,
    after: names,
    tables: names,
    place: number,
    status: text,
  }),
};

export type Section = keyof typeof itemSchemas;
export type Item<S extends Section> = z.output<(typeof itemSchemas)[S]>;

export type Report = { readonly [S in Section]: Item<S>[] } & {
  /** Where the results come from, for the page's heading. */
  readonly source: string;
  readonly at?: number;
};

export function emptyReport(source: string, at?: number): Report {
  return {
    source,
    at,
    rules: [],
    incidents: [],
    pauses: [],
    health: [],
    kpis: [],
    trends: [],
    coverage: [],
    profiles: [],
    links: [],
    steps: [],
  };
}
