// Calls of aggregate and window functions that DuckDB would run, and that Snowflake refuses.
import type { Call, FrameBound, Window } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { isNumeric, isTimestamp, type SqlType } from '../syntax/types.js';

const WITHOUT_DISTINCT = /^(?:MEDIAN|MODE|PERCENTILE_\w+|CORR|COVAR_\w+|REGR_\w+)$/;
const WITHOUT_ORDER =
  /^(?:MEDIAN|MODE|PERCENTILE_\w+|CORR|COVAR_\w+|REGR_\w+|ANY_VALUE|LISTAGG|OBJECT_?AGG|BOOL\w+_AGG)$/;
const WITHOUT_ORDERED_DISTINCT = /^(?:SUM|AVG|STDDEV\w*|ARRAY_?AGG)$/;
const WITH_RANGE_OFFSETS = /^(?:COUNT|COUNT_IF|SUM|MIN|MAX|AVG|STDDEV\w*|VAR\w+|(?:FIRST|LAST)_VALUE|ARRAY_?AGG)$/;

function invalid(detail: string): Error {
  return compilationError('002061', '42601', detail);
}

function rangeOffsets({ frame }: Window): FrameBound[] {
  return frame?.unit === 'RANGE' ? [frame.start, frame.end].filter(({ offset }) => offset) : [];
}

export function checkAggregation(name: string, { distinct, over, withinGroup, args }: Call): void {
  if (distinct && WITHOUT_DISTINCT.test(name)) throw invalid(`invalid use of 'distinct' for function '${name}'`);
  if (!over?.orderBy.length) return;
  if (WITHOUT_ORDER.test(name) || withinGroup) {
    throw invalid(`Window function [${name}] takes no ORDER BY or frame in its window specification.`);
  }
  if (distinct && (WITHOUT_ORDERED_DISTINCT.test(name) || args.length > 1)) {
    throw invalid(`DISTINCT cannot be used in window function [${name}] with ORDER BY.`);
  }
  const isWide =
    name === 'COUNT' && args.some(({ value }, at) => at > 0 || (value.kind === 'star' && value.qualifier[0]));
  if (rangeOffsets(over).length > 0 && (!WITH_RANGE_OFFSETS.test(name) || distinct || isWide)) {
    throw invalid(`This call of window function [${name}] takes no RANGE frame with an offset.`);
  }
}

/** How far a bound is from the current row, or NaN for an INTERVAL or a variable. */
function distance({ side, offset }: FrameBound): number {
  if (side === 'CURRENT ROW') return 0;
  return (side === 'PRECEDING' ? -1 : 1) * (!offset ? Infinity : offset.kind === 'number' ? Number(offset.text) : NaN);
}

/** `keys` are the types that the window is ordered by. */
export function checkFrame(window: Window, keys: readonly SqlType[]): void {
  const [key, ...others] = keys;
  if (!window.frame) return;
  if (!key) throw invalid('Window frame requires an ORDER BY clause.');
  const offsets = rangeOffsets(window);
  if (offsets.length === 0) return;
  const fits = ({ offset }: FrameBound): boolean =>
    key.kind === 'date' || (offset?.kind === 'interval' ? isTimestamp(key) : isNumeric(key));
  if (others.length > 0 || !offsets.every(fits)) {
    throw invalid(
      'A RANGE frame with an offset needs one key: a number for a number, or a timestamp for an INTERVAL, or a date.',
    );
  }
  if (distance(window.frame.start) > distance(window.frame.end)) throw invalid('Window frame ends before it starts.');
}
