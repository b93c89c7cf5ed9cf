import type { SqlType } from '../../syntax/types.js';
import { quote } from '../../translate/index.js';

export interface OpenedFile {
  /** A DuckDB FROM item. */
  readonly source: string;
  readonly columns: readonly {
    readonly header: string;
    /** Its name and type in `source`. */
    readonly alias: string;
    readonly engineType: string;
    /** The type that it gets in the table. */
    readonly type: SqlType;
  }[];
}

export type DeclaredType = (header: string) => SqlType | undefined;

/** DuckDB reads a path as a glob. */
export function literalPath(path: string): string {
  return quote(path.replace(/[*?[]/g, '[$&]'));
}
