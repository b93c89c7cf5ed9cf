// What a table's file and its export are called.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type TypeScript from 'typescript';
import { nameParts } from '../../shared/sql/names.js';
import { camelCase } from '../draft/names.js';

// Importing it would first scan its 9 MB for exports.
const ts = createRequire(import.meta.url)('typescript') as typeof TypeScript;

const MAX_STEM_LENGTH = 200;

export const IMPORTS = ['check', 'column', 'defineTable', 'sql'] as const;

/** `orderItems` for ORDER_ITEMS. */
export function variableFor(table: string): string {
  const name = camelCase(String(nameParts(table).at(-1)));
  const scanner = ts.createScanner(ts.ScriptTarget.Latest, true, undefined, name);
  const plain = scanner.scan() === ts.SyntaxKind.Identifier && ![...IMPORTS, 'c', 'eval', 'arguments'].includes(name);
  return plain ? name : camelCase('table', name);
}

/** `orders`, or `sales-orders` where the table has a schema. */
export function fileStem(table: string): string {
  const words = nameParts(table).map((part) => part.toLowerCase().replace(/[^a-z0-9]+/g, '_'));
  const stem = words.join('-').slice(0, MAX_STEM_LENGTH);
  return /^(con|prn|aux|nul|com\d|lpt\d|_*)$/.test(stem) ? `table-${stem}` : stem;
}

/** Other files import a synced one, so no table that comes or goes may change its name. */
export function stableStem(table: string): string {
  const plain = nameParts(table).join('-').toLowerCase();
  const stem = fileStem(table);
  const saysAll = nameParts(table).every((part) => /^[A-Z0-9_]+$/.test(part)) && stem === plain.replace(/_+/g, '_');
  if (saysAll) return plain;
  return `${stem}.${createHash('sha256').update(table).digest('hex').slice(0, 8)}`;
}
