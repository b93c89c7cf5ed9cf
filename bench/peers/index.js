import { dbtJob } from './dbt.js';
import { gxJob } from './gx.js';
import { sodaJob } from './soda.js';
import { sqlJob } from './sql.js';

/** Each makes, from a dataset, a job that checks it. */
export const PEERS = { sql: sqlJob, soda: sodaJob, dbt: dbtJob, gx: gxJob };
