import { PROGRAMS } from './programs/index.js';

const programs = Object.entries(PROGRAMS).map(([name, program]) => `${name}: ${String(program)}`);

/**
 * The program of the thread that owns DuckDB. It is text, because a worker cannot load TypeScript
 * and this must start alike from src/ and from dist/.
 */
export const workerSource = `
const { port, signal, duckdbPath } = require('node:worker_threads').workerData;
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
  database.connection.registerScalarFunction(DuckDBScalarFunction.create(definition));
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
  const connection = await instance.connect();
  await connection.run(setup);
  return { instance, connection, plans: new Map() };
}

const actions = {
  async run(database, { statements }) {
    const { connection } = database;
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
  async prepare(database, { plan, sql }) {
    const { connection, plans } = database;
    offerPrograms(database, sql);
    plans.get(plan)?.destroySync();
    plans.delete(plan);
    plans.set(plan, await connection.prepare(sql));
    return [];
  },
  async execute({ plans }, { runs }) {
    const results = [];
    for (const { plan, values } of runs) {
      const prepared = plans.get(plan);
      values.forEach((value, index) => prepared.bindVarchar(index + 1, value));
      results.push(await rowsOf(prepared.run()));
    }
    return results;
  },
  async close({ instance, connection, plans }, { id }) {
    databases.delete(id);
    for (const prepared of plans.values()) prepared.destroySync();
    connection.closeSync();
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
