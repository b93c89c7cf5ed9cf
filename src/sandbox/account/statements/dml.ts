import type { Counts } from '../../engine/tables.js';
import type { Dml, ObjectName } from '../../syntax/ast.js';
import { parseObjectName } from '../../syntax/call.js';
import type { Cursor } from '../../syntax/cursor.js';
import { atDml, parseDml } from '../../syntax/dml.js';
import { compilationError } from '../../syntax/errors.js';
import { numberType } from '../../syntax/types.js';
import { translateDml } from '../../translate/index.js';
import { requireWarehouse } from '../access/compute.js';
import type { Outcome } from '../context.js';
import type { Execution, CoreStatement } from '../core.js';
import { missing, storedTable } from '../environment.js';
import { formatName, type Table } from '../relation.js';

const HEADINGS = {
  insert: 'number of rows inserted',
  update: 'number of rows updated',
  delete: 'number of rows deleted',
};

export function parseDmlStatement(cursor: Cursor): CoreStatement | undefined {
  if (!atDml(cursor)) return undefined;
  const dml = parseDml(cursor);
  return { run: (execution) => runDml(execution, dml) };
}

export function parseTruncate(cursor: Cursor): CoreStatement | undefined {
  if (!cursor.accept('TRUNCATE')) return undefined;
  cursor.accept('TABLE');
  const ifExists = cursor.accept('IF', 'EXISTS');
  const name = parseObjectName(cursor);
  return {
    run(execution) {
      if (ifExists && !execution.find(execution.resolve(name))) return;
      const table = beginWriting(execution, name, 'TRUNCATE', ['TRUNCATE']);
      execution.account.storage.write(table, 'overwrite', execution.site.frame.transaction, () => 0);
    },
  };
}

function beginWriting(execution: Execution, target: ObjectName, verb: string, privileges: readonly string[]): Table {
  const parts = execution.partsOf(target);
  const name = execution.qualify(parts);
  const table = execution.find(name);
  if (!table) throw missing(execution.rights, 'Table', name, parts);
  if (table.kind !== 'table' || (table.domain !== 'TABLE' && !execution.site.internal)) {
    throw compilationError(
      '002211',
      '42601',
      `${verb} statement's target must be a table, not ${table.domain} '${formatName(name)}'`,
    );
  }
  if (!table.hidden) for (const privilege of privileges) execution.rights.require(table, privilege);
  if (!execution.site.internal) {
    if (verb !== 'TRUNCATE') requireWarehouse(execution);
    execution.site.frame.beforeDml();
    execution.writing = true;
  }
  return table;
}

function runDml(execution: Execution, dml: Dml): Outcome {
  const { engine, storage } = execution.account;
  const mode = dml.kind !== 'insert' ? 'change' : dml.overwrite ? 'overwrite' : 'insert';
  const privileges = [...effectsOf(dml), ...(mode === 'overwrite' ? ['delete'] : [])].map((each) => each.toUpperCase());
  const table = beginWriting(execution, dml.table, dml.kind.toUpperCase(), privileges);
  let counts: Counts = { insert: 0, update: 0, delete: 0 };
  const rowsAffected = storage.write(table, mode, execution.site.frame.transaction, (target) => {
    const environment = { ...execution.environment, target: () => storedTable(table, target) };
    // To overwrite, the storage gives an empty target, so the query still reads the old rows.
    counts = engine.write(target, translateDml(dml, environment));
    return counts.insert + counts.update + counts.delete;
  });
  return { ...report(dml, counts), rowsAffected };
}

function effectsOf(dml: Dml): string[] {
  return dml.kind === 'merge' ? dml.clauses.map((clause) => clause.kind) : [dml.kind];
}

function report(dml: Dml, counts: Counts): Outcome {
  const kinds = effectsOf(dml);
  const shown = (['insert', 'update', 'delete'] as const).filter((kind) => kinds.includes(kind));
  const cells = shown.map((kind): [string, number] => [HEADINGS[kind], counts[kind]]);
  if (dml.kind === 'update') cells.push(['number of multi-joined rows updated', 0]);
  return { columns: cells.map(([name]) => ({ name, type: numberType(19) })), rows: [cells.map(([, count]) => count)] };
}
