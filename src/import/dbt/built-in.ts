import { operandOf } from '../draft/authored.js';
import { narrowed } from '../draft/expr.js';
import { orphans, repeatedKeys } from '../draft/keys.js';
import { notNull, oneOf } from '../draft/row-tests.js';
import {
  columnIn,
  condition,
  distinctValues,
  type Lowered,
  otherTable,
  rows,
  type Test,
  type Tests,
  valuesIn,
} from './test.js';

/** The conditions are dbt-utils'. */
export function relationships(test: Test): Lowered {
  const { args, scope } = test;
  const parent = {
    scope: narrowed(otherTable(args.get('to')), condition(args.get('to_condition'))),
    key: [operandOf(args.get('field').text())],
  };
  return { failures: orphans(narrowed(scope, condition(args.get('from_condition'))), [columnIn(test)], parent) };
}

export const BUILT_IN: Tests = {
  not_null: (test) => rows(test, notNull(columnIn(test))),
  unique: (test) => ({ failures: repeatedKeys(test.scope, [columnIn(test)], 'any') }),
  accepted_values(test) {
    const value = columnIn(test);
    return distinctValues(test, value, oneOf(value, valuesIn(test.args.get('values'), test.args.get('quote'))));
  },
  relationships,
};
