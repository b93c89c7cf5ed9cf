import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { MessageChannel, Worker, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import { workerSource } from './worker-source.js';

/** Rows of cells, each as text. */
export type TextRows = (string | null)[][];

export interface PlanRun {
  readonly plan: number;
  readonly values: readonly string[];
}

export interface PlanText {
  readonly plan: number;
  readonly sql: string;
}

type Request =
  | { action: 'run'; id: number; statements: readonly string[] }
  | { action: 'runApart'; id: number; statements: readonly string[] }
  | { action: 'prepare'; id: number; plans: readonly PlanText[] }
  | { action: 'execute'; id: number; runs: readonly PlanRun[] }
  | { action: 'close'; id: number };

type Reply = { results: TextRows[] } | { error: string };

interface Bridge {
  readonly port: MessagePort;
  readonly signal: Int32Array;
}

/** An error in DuckDB's own words. */
export class EngineError extends Error {}

/** Connections that work at once. Node has four threads for such work. */
const MAX_LANES = 4;

let bridge: Bridge | undefined;

/** Does not wait for the database to open. If it cannot be opened, the first request for it fails. */
export function open(id: number, settings: Record<string, string>, setup: string): void {
  (bridge ??= startWorker()).port.postMessage({ action: 'open', id, settings, setup });
}

/** Asks the one worker of this process, and blocks until it answers. */
export function ask(request: Request): TextRows[] {
  const { port, signal } = (bridge ??= startWorker());
  Atomics.store(signal, 0, 0);
  port.postMessage(request);
  while (Atomics.load(signal, 0) === 0) Atomics.wait(signal, 0, 0);
  const reply = receiveMessageOnPort(port)?.message as Reply;
  if ('error' in reply) throw new EngineError(reply.error);
  return reply.results;
}

function startWorker(): Bridge {
  const { port1, port2 } = new MessageChannel();
  const signal = new Int32Array(new SharedArrayBuffer(4));
  const lanes = Math.min(availableParallelism(), MAX_LANES);
  const workerData = { port: port2, signal, lanes, duckdbPath: findDuckDb() };
  // The parent's flags (loaders, --input-type) could stop the worker from starting, and we would wait for ever.
  new Worker(workerSource, { eval: true, execArgv: [], workerData, transferList: [port2] }).unref();
  port1.unref();
  return { port: port1, signal };
}

function findDuckDb(): string {
  try {
    return createRequire(import.meta.url).resolve('@duckdb/node-api');
  } catch (cause) {
    throw new Error('The sandbox needs the optional package @duckdb/node-api. Run: npm install --include=optional', {
      cause,
    });
  }
}
