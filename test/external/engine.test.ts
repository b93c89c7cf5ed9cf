// The sandbox might only be agreeing with the compiler. Here fakesnow, which shares no code with either, measures too.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CHECKS } from '../../src/checks/index.js';
import { buildDefinitions, deployProject, START } from '../support/project.js';
import { EVERY_CHECK, SETUP } from './support/every-check.js';
import { opinionOf } from './support/opinions.js';

/** They read the column list or call a DMF, so there is no query to run. */
const WITHOUT_QUERY = ['schema', 'hasColumns', 'columnCount', 'noSchemaDrift', 'dmf'];

/** The rules that fakesnow cannot judge, with why. Each must still differ, so that this list cannot go stale. */
const GAPS = { 'recentRows in local time': 'It mistranslates a DATEADD inside CONVERT_TIMEZONE, and raises.' };

const source = { definitions: EVERY_CHECK, config: { watchdog: 'manual' } };
const rules = buildDefinitions(source).model.tables.flatMap((table) => table.rules);
const queried = rules.filter((rule) => rule.valueSql !== undefined);

function queriesOf({ valueSql, rowsSql, filterSql, failingRowsSql }) {
  const from = `ITEMS${filterSql ? ` WHERE ${filterSql.text}` : ''}`;
  return [
    `SELECT COUNT(*) AS N, (${valueSql.text}) AS VALUE, (${rowsSql?.text ?? 'NULL'}) AS CHECKED FROM ${from}`,
    `SELECT COUNT(*) AS N FROM (${failingRowsSql?.text ?? 'SELECT 1 AS ONE'})`,
  ];
}

/** fakesnow has the real clock, and would read a dollar sign in a literal as a variable. */
function forFakesnow(sql) {
  return sql.replaceAll('CURRENT_TIMESTAMP()', `'${START}'::TIMESTAMP_TZ`).replace(/\$(?=\w)/g, '\\u0024');
}

let project, results, answers;
beforeAll(async () => {
  [answers] = await opinionOf('run', [{ setup: SETUP, queries: queried.flatMap(queriesOf).map(forFakesnow) }]);
  project = deployProject({ ...source, setup: SETUP.join(';\n') });
  results = project.check();
});
afterAll(() => project?.close());

test('every kind of check is asked about', () => {
  const kinds = (some) => [...new Set(some.map((rule) => rule.check))].sort();
  expect(kinds(rules)).toEqual(CHECKS.map(({ kind }) => kind).sort());
  expect(kinds(rules.filter((rule) => !queried.includes(rule)))).toEqual(WITHOUT_QUERY.toSorted());
  expect(queried.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(GAPS)));
});

test.each(queried.map((rule, at) => [rule.name, rule, at]))('%s', (name, rule, at) => {
  const [measured, listed] = answers.slice(2 * at);
  const { value, rowsChecked, message } = results[name];
  expect(value, message).not.toBeNull();
  const theirs =
    measured.error ?? listed.error ?? [...measured.row.slice(1), ...listed.row].map((cell) => cell && Number(cell));
  const ours = [expect.closeTo(value, 5), rule.rowsSql ? rowsChecked : null, project.value(queriesOf(rule)[1])];
  if (name in GAPS) expect(theirs).not.toEqual(ours);
  else expect(theirs, rule.valueSql.text).toEqual(ours);
});
