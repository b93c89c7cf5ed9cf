import { check, column, defineTable, sql } from 'snowsteward';
import { expect, onTestFinished, test } from 'vitest';
import { homeOf, openAccount } from '../../src/local/deploy.js';
import { installRules } from '../../src/local/install-rules.js';
import { buildDefinitions, deployProject } from '../support/project.js';

const awkward = ["it's", 'a\\b', '$$', '{{ x }}', '&name', 'naïve 😀', 'two\nlines', 'null'];
const many = Array.from({ length: 40 }, (_, n) => `a long value ${n}`);

const definitions = [
  defineTable({
    name: 'ORDERS',
    engine: 'scan',
    schedule: '60 minutes',
    columns: {
      ID: column.number().notNull().unique(),
      KIND: column.text().oneOf(awkward, { description: awkward.join(' ').repeat(5) }),
      CODE: column.text().oneOf(many),
    },
    rules: (c) => ({ enough: check.rowCount({ min: 1, where: sql`${c.ID} > 0`, description: 'null' }) }),
  }),
];

/** Takes the blanks between tokens out of the cells that hold SQL. */
const withoutLayout = ({ columns, rows }) =>
  rows.map((row) =>
    row.map((cell, at) =>
      /_SQL$|_WHEN$/.test(columns[at].name) && cell ? cell.match(/'(?:[^'\\]|\\.)*'|\w+|\S/gs) : cell,
    ),
  );

test('stores the rows that a deployment would, but for the layout of their SQL', () => {
  const setup = 'CREATE TABLE ORDERS (ID NUMBER, KIND VARCHAR, CODE VARCHAR)';
  using deployed = deployProject({ definitions, setup, grants: 'unchecked' });
  const build = buildDefinitions({ definitions }, undefined, 'report');
  const sandbox = openAccount(build.model);
  onTestFinished(() => sandbox.close());
  installRules(sandbox, build, build.model.tables);

  const home = homeOf(build.model).text;
  for (const query of [`SELECT * FROM ${home}.DQ_RULE_SQL ORDER BY RULE_NAME`, `SELECT * FROM ${home}.DQ_TABLES`]) {
    const rows = withoutLayout(sandbox.execute(query));
    expect(rows).not.toEqual([]);
    expect(rows).toEqual(withoutLayout(deployed.sandbox.execute(query)));
  }
});
