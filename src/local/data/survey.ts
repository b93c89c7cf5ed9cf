import { digitsOf } from './numbers.js';
import type { Reading } from './readings.js';

export interface Cell {
  readonly text: string;
  readonly line: number;
}

/** What one reading has made of a column so far. */
export interface Trial {
  readonly reading: Reading;
  /** Every cell is already written as Snowflake would write it. */
  verbatim: boolean;
  whole: number;
  scale: number;
  /** The number furthest from zero, without its sign. */
  largest: string;
  /** The cells with that number, and with the most decimals. */
  widest?: Cell;
  finest?: Cell;
  /** The first cell that the other convention of the same type reads differently. */
  disputed?: Cell;
  /** The first cell that it cannot read. */
  refused?: Cell;
}

/** Tries every reading on every cell of one column, keeping nothing of the cells themselves. */
export class Survey {
  readonly trials: readonly Trial[];
  /** Cells that hold more than spaces. */
  filled = 0;
  /** Cells that are text, but empty or only spaces. Any other type makes them NULL. */
  blank = 0;
  sawEmpty = false;
  private alive: readonly Trial[];

  constructor(readings: readonly Reading[]) {
    this.trials = readings.map((reading) => ({ reading, verbatim: true, whole: 0, scale: 0, largest: '' }));
    this.alive = this.trials.filter((trial) => trial.reading.kind !== 'text');
  }

  see(text: string, line: number): void {
    const trimmed = text.trim();
    if (trimmed === '') {
      this.blank++;
      this.sawEmpty ||= text === '';
      return;
    }
    this.filled++;
    let rival: Trial | undefined;
    let rivalValue: string | undefined;
    let lost = false;
    for (const trial of this.alive) {
      const value = trial.reading.read(trimmed);
      if (value === undefined) {
        trial.refused = { text, line };
        lost = true;
        continue;
      }
      if (value !== text) trial.verbatim = false;
      if (trial.reading.kind === 'number') measure(trial, value, { text, line });
      if (rival?.reading.kind === trial.reading.kind && rivalValue !== value) rival.disputed ??= { text, line };
      [rival, rivalValue] = [trial, value];
    }
    if (lost) this.alive = this.alive.filter((trial) => trial.refused === undefined);
  }
}

function measure(trial: Trial, decimal: string, cell: Cell): void {
  const { whole, scale } = digitsOf(decimal);
  const size = decimal.replace('-', '');
  if (whole > trial.whole || (whole === trial.whole && size > trial.largest)) {
    [trial.whole, trial.largest, trial.widest] = [whole, size, cell];
  }
  if (scale > trial.scale) [trial.scale, trial.finest] = [scale, cell];
}
