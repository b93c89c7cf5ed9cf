/**
 * The program of the thread that owns DuckDB. It is text, because a worker cannot load TypeScript
 * and this must start alike from src/ and from dist/.
 */
export const workerSource = `
const { port, signal, duckdbPath } = require('node:worker_threads').workerData;
const databases = new Map();
let duckdb;

function cell(value) {
  if (value === null) return null;
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object') return value;
  if (value instanceof duckdb.DuckDBDateValue) return value.days;
  if (value instanceof duckdb.DuckDBBlobValue) return Buffer.from(value.bytes).toString('hex');
  if (value instanceof duckdb.DuckDBListValue) return value.items.map(cell);
  if (value instanceof duckdb.DuckDBStructValue) {
    return Object.fromEntries(Object.entries(value.entries).map(([key, member]) => [key, cell(member)]));
  }
  if (value instanceof duckdb.DuckDBIntervalValue) return String(value);
  if (typeof value.nanos === 'bigint') return String(value.nanos);
  if (typeof value.micros === 'bigint') return String(value.micros * 1000n);
  return String(value);
}

const actions = {
  async open({ id, settings }) {
    duckdb ??= require(duckdbPath);
    const instance = await duckdb.DuckDBInstance.create(':memory:', settings);
    databases.set(id, { instance, connection: await instance.connect() });
    return [];
  },
  async run({ id, sql }) {
    const reader = await databases.get(id).connection.runAndReadAll(sql);
    return reader.getRows().map((row) => row.map(cell));
  },
  async close({ id }) {
    const { instance, connection } = databases.get(id);
    databases.delete(id);
    connection.closeSync();
    instance.closeSync();
    return [];
  },
};

port.on('message', async (request) => {
  try {
    port.postMessage({ rows: await actions[request.action](request) });
  } catch (error) {
    port.postMessage({ error: String(error.message) });
  }
  Atomics.store(signal, 0, 1);
  Atomics.notify(signal, 0);
});
`;
