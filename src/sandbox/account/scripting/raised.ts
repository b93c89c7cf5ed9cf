import { SnowflakeError } from '../../syntax/errors.js';
import type { Slot } from './scope.js';

/** An exception on its way to a handler of the same procedure or block. */
export class Raised extends Error {
  constructor(
    /** The exception's name, STATEMENT_ERROR or EXPRESSION_ERROR. */
    readonly type: string,
    readonly error: SnowflakeError,
    readonly offset: number,
    readonly declaration?: Slot,
  ) {
    super(error.message);
  }

  /** What the caller sees when no handler took it. */
  uncaught(source: string): SnowflakeError {
    const lines = source.slice(0, this.offset).split('\n');
    const where = `on line ${lines.length} at position ${lines.at(-1)?.length ?? 0}`;
    const { code, sqlState, message, unsupported } = this.error;
    return new SnowflakeError(
      code,
      sqlState,
      `Uncaught exception of type '${this.type}' ${where} : ${message}`,
      unsupported,
    );
  }
}
