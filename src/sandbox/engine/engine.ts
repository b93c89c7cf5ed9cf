import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ask, type Cell } from './bridge.js';

/** One in-memory DuckDB database. */
export interface Engine {
  /** Runs one or more DuckDB statements, and gives the rows of the last. */
  run(sql: string): Cell[][];
  close(): void;
}

let opened = 0;

export function openEngine(): Engine {
  const id = ++opened;
  const settings = {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    default_null_order: 'nulls_last_on_asc_first_on_desc',
    // DuckDB would otherwise spill into the working directory.
    temp_directory: join(tmpdir(), `snowsteward-${randomUUID()}`),
  };
  ask({ action: 'open', id, settings });
  ask({ action: 'run', id, sql: "SET ieee_floating_point_ops = false; SET TimeZone = 'UTC'" });
  let closed = false;
  return {
    run(sql) {
      if (closed) throw new Error('The sandbox is closed.');
      return ask({ action: 'run', id, sql });
    },
    close() {
      if (!closed) ask({ action: 'close', id });
      closed = true;
    },
  };
}
