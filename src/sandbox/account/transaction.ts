import type { Table } from './relation.js';

/** A private DuckDB table: the rows that a transaction has added, or its whole copy of a table that it has locked. */
export interface Draft {
  readonly kind: 'added' | 'copy';
  readonly name: string;
  changed: boolean;
}

let lastId = 0;

export class Transaction {
  readonly id = ++lastId;
  readonly drafts = new Map<Table, Draft>();
  readonly onCommit: (() => void)[] = [];
}
