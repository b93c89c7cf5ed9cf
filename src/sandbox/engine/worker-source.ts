import { PROGRAMS } from './programs/index.js';

const programs = Object.entries(PROGRAMS).map(([name, program]) => `${name}: ${String(program)}`);

/**
 * The program of the thread that owns DuckDB. It is text, because a worker cannot load TypeScript
 * and this must start alike from src/ and from dist/.
 */
export const workerSource = `
const { port, signal, lanes, duckdbPath } = require('node:worker_threads').workerData;
const databases = new Map();

const programs = { ${programs.join()} };

// Few statements call a program, so a database learns of them only when one does.
function offerPrograms(database, sql) {
  if (database.hasPrograms || !sql.includes("javascript('")) return;
  const { DuckDBScalarFunction, VARCHAR } = require(duckdbPath);
  const mainFunction = (_info, chunk, output) => {
    const [names, lists] = [chunk.getColumnVector(0), chunk.getColumnVector(1)];
    for (let row = 0; row < chunk.rowCount; row++) {
      const args = JSON.parse(lists.getItem(row));
      output.setItem(row, args.includes(null) ? null : programs[names.getItem(row)](...args));
    }
    output.flush();
  };
  const definition = { name: 'javascript', parameterTypes: [VARCHAR, VARCHAR], returnType: VARCHAR, mainFunction };
  database.connections[0].registerScalarFunction(DuckDBScalarFunction.create(definition));
  database.hasPrograms = true;
}

// The chunks of a finished result can be read at once, whereas each fetch is a trip to another thread.
async function rowsOf(running) {
  const result = await running;
  const rows = Array.from({ length: result.chunkCount }, (_, index) => result.getChunk(index).getRows()).flat();
  result.closeSync();
  return rows.map((row) => row.map((cell) => (cell === null ? null : String(cell))));
}

async function open({ settings, setup }) {
  const instance = await require(duckdbPath).DuckDBInstance.create(':memory:', settings);
  const connections = [];
  while (connections.length < lanes) {
    connections.push(await instance.connect());
    await connections.at(-1).run(setup);
  }
  return { instance, connections, plans: new Map() };
}

// Each connection does its own items in turn. A failure is told only once all of them are idle again.
async function inLanes({ connections }, items, numberOf, work) {
  const results = [];
  const outcomes = await Promise.allSettled(
    connections.map(async (connection, lane) => {
      for (const [at, item] of items.entries()) {
        if (numberOf(item, at) % lanes === lane) results[at] = await work(item, connection);
      }
    }),
  );
  for (const { status, reason } of outcomes) if (status === 'rejected') throw reason;
  return results;
}

const actions = {
  async run(database, { statements }) {
    const [connection] = database.connections;
    for (const sql of statements) offerPrograms(database, sql);
    if (statements.length === 1) return [await rowsOf(connection.run(statements[0]))];
    await connection.run('BEGIN');
    const results = [];
    try {
      for (const sql of statements) results.push(await rowsOf(connection.run(sql)));
    } catch (error) {
      await connection.run('ROLLBACK');
      throw error;
    }
    await connection.run('COMMIT');
    return results;
  },
  runApart(database, { statements }) {
    for (const sql of statements) offerPrograms(database, sql);
    return inLanes(database, statements, (_, at) => at, (sql, connection) => rowsOf(connection.run(sql)));
  },
  prepare(database, { plans }) {
    for (const { sql } of plans) offerPrograms(database, sql);
    return inLanes(database, plans, ({ plan }) => plan, async ({ plan, sql }, connection) => {
      database.plans.get(plan)?.destroySync();
      database.plans.delete(plan);
      try {
        database.plans.set(plan, await connection.prepare(sql));
        return [];
      } catch (error) {
        return [[String(error.message)]];
      }
    });
  },
  execute(database, { runs }) {
    return inLanes(database, runs, ({ plan }) => plan, ({ plan, values }) => {
      const prepared = database.plans.get(plan);
      values.forEach((value, index) => prepared.bindVarchar(index + 1, value));
      return rowsOf(prepared.run());
    });
  },
  async close({ instance, connections, plans }, { id }) {
    databases.delete(id);
    for (const prepared of plans.values()) prepared.destroySync();
    for (const connection of connections) connection.closeSync();
    instance.closeSync();
    return [];
  },
};

port.on('message', async (request) => {
  if (request.action === 'open') {
    databases.set(request.id, open(request));
    // The first request for the database reports a failure.
    return databases.get(request.id).catch(() => {});
  }
  try {
    port.postMessage({ results: await actions[request.action](await databases.get(request.id), request) });
  } catch (error) {
    port.postMessage({ error: String(error.message) });
  }
  Atomics.store(signal, 0, 1);
  Atomics.notify(signal, 0);
});
`;
