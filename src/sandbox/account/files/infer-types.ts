import type { Engine } from '../../engine/engine.js';
import * as types from '../../syntax/types.js';

interface Guess {
  readonly column: string;
  readonly type: types.SqlType;
  /** A DuckDB condition on the column's text. */
  readonly test: string;
}

const SAMPLE_ROWS = 1000;
const MAX_SCALE = 18;
const WHOLE = '-?(0|[1-9]\\d*)';
const DAY = '\\d{4}-\\d\\d-\\d\\d';
const CLOCK = '\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?';

/** In order of preference. DuckDB's own guesses lose data: it reads `T` as TRUE, and rounds long numbers. */
const SHAPES: readonly (readonly [types.SqlType, pattern: string, validAs?: string])[] = [
  [types.INTEGER, '-?(0|[1-9]\\d{0,37})'],
  [types.numberType(types.MAX_PRECISION, MAX_SCALE), `-?(0|[1-9]\\d{0,19})(\\.\\d{1,${MAX_SCALE}})?`],
  [types.FLOAT, `-?(0|[1-9]\\d{0,19})(\\.\\d+)?|${WHOLE}(\\.\\d+)?[eE][+-]?\\d{1,2}|NaN|-?inf`],
  [types.BOOLEAN, '(?i)true|false'],
  [types.DATE, DAY, 'DATE'],
  [types.TIME, CLOCK, 'TIME'],
  [types.TIMESTAMP_NTZ, `${DAY}([ T]${CLOCK})?`, 'TIMESTAMP'],
  [types.TIMESTAMP_TZ, `${DAY}[ T]${CLOCK}(Z|[+-]\\d\\d:\\d\\d)`, 'TIMESTAMPTZ'],
];

/** The type that holds every value of a text column exactly. Columns that are empty, or that none fits, are left out. */
export function inferTypes(engine: Engine, source: string, columns: readonly string[]): Map<string, types.SqlType> {
  const guesses = columns.flatMap((column) =>
    SHAPES.map(([type, pattern, validAs]) => {
      const valid =
        validAs === undefined ? '' : ` AND (${column} IS NULL OR TRY_CAST(${column} AS ${validAs}) IS NOT NULL)`;
      return { column, type, test: `regexp_full_match(${column}, '${pattern}')${valid}` };
    }),
  );
  // The first rows rule out most guesses, so that few are tested on the whole file.
  const sampled = ask(engine, `(FROM ${source} LIMIT ${SAMPLE_ROWS})`, guesses, ({ test }) => `bool_and(${test})`);
  const likely = guesses.filter((_guess, index) => sampled[index] !== 'false');
  const scales = ask(engine, source, likely, (guess) => `CASE WHEN bool_and(${guess.test}) THEN ${scaleOf(guess)} END`);
  const inferred = new Map<string, types.SqlType>();
  likely.forEach(({ column, type }, index) => {
    if (scales[index] === null || inferred.has(column)) return;
    inferred.set(column, type.kind === 'number' ? { ...type, scale: Number(scales[index]) } : type);
  });
  return inferred;
}

function scaleOf({ column, type }: Guess): string {
  return type.kind === 'number' && type.scale > 0 ? `max(length(split_part(${column}, '.', 2)))` : '0';
}

function ask(
  engine: Engine,
  source: string,
  guesses: readonly Guess[],
  question: (guess: Guess) => string,
): (string | null)[] {
  return guesses.length === 0 ? [] : engine.run(`SELECT ${guesses.map(question).join(', ')} FROM ${source}`).flat();
}
