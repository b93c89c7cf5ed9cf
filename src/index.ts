export { check } from './dsl/check.js';
export { column } from './dsl/column.js';
export type {
  AnyColumn,
  BooleanColumn,
  Column,
  ColumnType,
  DateColumn,
  NumberColumn,
  TextColumn,
  TimeColumn,
} from './dsl/column-types.js';
export { defineConfig, type Config, type ConfigOptions, type Environment } from './dsl/config.js';
export { defineCheck, type CustomCheck } from './dsl/define-check.js';
export type { Duration, Metric, Rule, RuleOptions, Schedule, Severity, Tolerance } from './dsl/options.js';
export { defineCleansed, type CleansedTable } from './dsl/pipelines/cleansed.js';
export { definePipeline, type Pipeline, type Step, type Steps } from './dsl/pipelines/pipeline.js';
export { testRules, type RuleTests } from './dsl/rule-tests.js';
export { sql, type Sql } from './dsl/sql.js';
export { channel, defineSteward, type Channel, type Steward } from './dsl/steward.js';
export { defineTable, type Table } from './dsl/table.js';
