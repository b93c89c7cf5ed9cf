import { writeSync } from 'node:fs';
import { paint, printError } from './print.js';

const QUIET_MILLISECONDS = process.stderr.isTTY ? 1500 : 15_000;
const EVERY_MILLISECONDS = process.stderr.isTTY ? 100 : 15_000;
const ERASE_LINE = '\r\x1b[K';

let dueAt = QUIET_MILLISECONDS;
let showing = false;

/** Says on standard error what a long run is doing: on one line that changes, or in a log now and then. */
export function showProgress(text: string): void {
  if (performance.now() < dueAt) return;
  dueAt = performance.now() + EVERY_MILLISECONDS;
  showing = process.stderr.isTTY;
  // The sandbox never yields to the event loop, so a buffered write would show only at the end.
  if (showing) writeSync(2, ERASE_LINE + text.slice(0, process.stderr.columns - 1));
  else printError(text);
}

export function clearProgress(): void {
  if (showing) writeSync(2, ERASE_LINE);
  showing = false;
}

export function printNote(text: string): void {
  clearProgress();
  printError(`${paint('yellow', 'note', process.stderr)} ${text}`);
}
