/** Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** A frame that names a function ends in a bracket. Any other bracket is part of the path. */
const FRAME = /^\s*at (?:.*? \((?=.*\)$))?(.+?)(?:\?[^:]*)?:(\d+):(\d+)\)?$/m;

/** Where `callee` was called from. Only that one frame is captured, as a large project makes many thousand calls. */
export function callerOf(callee: (...args: never[]) => unknown): Position {
  const holder = { stack: '' };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 1;
  Error.captureStackTrace(holder, callee);
  Error.stackTraceLimit = limit;
  const [, file = 'rules', line = 1, column = 1] = FRAME.exec(holder.stack) ?? [];
  return { file, line: Number(line), column: Number(column) };
}
