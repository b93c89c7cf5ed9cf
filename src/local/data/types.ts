export type CellKind =
  | 'text'
  | 'number'
  | 'float'
  | 'boolean'
  | 'date'
  | 'time'
  | 'timestampNtz'
  | 'timestampLtz'
  | 'timestampTz'
  | 'variant'
  | 'binary';

/** A column as the rules declare it. `name` is exact. */
export interface DeclaredColumn {
  readonly name: string;
  readonly kind: CellKind | 'any';
  readonly precision?: number;
  readonly scale?: number;
  readonly timeZone?: string;
}

export type DecimalMark = 'point' | 'comma';
export type DateOrder = 'dmy' | 'mdy';

/** What the user says about data files, where a file does not show it. */
export interface ReadOptions {
  readonly dateOrder?: DateOrder;
  readonly decimal?: DecimalMark;
  readonly delimiter?: string;
  readonly encoding?: string;
  /** Cell texts that mean NULL, besides an empty unquoted cell. */
  readonly nulls?: readonly string[];
}

/** Receives what was assumed or left out while reading, so that nothing happens silently. */
export type Note = (text: string) => void;
