import { check, column, defineCheck, defineTable, sql } from 'snowsteward';
import { afterAll, expect, it } from 'vitest';
import { deployProject } from '../../support/project.js';

const atMost = defineCheck({
  name: 'atMost',
  on: ['number'],
  passes: (value, { limit }: { limit: number }) => sql`${value} <= ${limit}`,
  describe: ({ limit }) => `is at most ${limit}`,
});
const parent = defineTable({ name: 'PARENT', columns: { ID: column.number() } });
const child = defineTable({
  name: 'CHILD',
  schedule: 'manual',
  columns: {
    ID: column.number().satisfies(atMost({ limit: 3 })),
    CODE: column.text().notNull().unique(),
    PARENT_ID: column.number().references(parent.columns.ID),
  },
  rules: (c) => ({
    filtered: check.everyRow(sql`${c.PARENT_ID} = 1`, { where: sql`${c.ID} < 4` }),
    query: check.noRows(sql`SELECT ID FROM SHOP.SALES.CHILD WHERE ID = 2`),
    size: check.rowCount({ min: 1 }),
  }),
});
const big = defineTable({ name: 'BIG', schedule: 'manual', columns: { A: column.text().notNull() } });

const project = deployProject({
  definitions: [parent, child, big],
  setup: `CREATE TABLE PARENT AS SELECT 1 AS ID;
    CREATE TABLE CHILD (ID NUMBER, CODE VARCHAR, PARENT_ID NUMBER);
    INSERT INTO CHILD VALUES (1, 'a', 1), (2, 'a', 1), (3, NULL, 7), (4, 'it''s', NULL);
    CREATE TABLE BIG AS SELECT NULL::VARCHAR AS A FROM TABLE(FLATTEN(INPUT => PARSE_JSON('[${Array(1200).fill(0)}]')));`,
});
afterAll(() => project.close());
project.run(`INSERT INTO DQ.DMF_METADATA (RULE_NAME, TABLE_NAME, COLUMN_NAME, DMF_NAME, DMF_ARGS) VALUES
  ('nulls', 'child', 'code', 'null_count', NULL),
  ('repeats', 'child', 'code', 'DUPLICATE_COUNT', NULL),
  ('listed', 'child', 'code', 'ACCEPTED_VALUES', 'CODE, CODE -> CODE IN (''it''''s'')'),
  ('orphans', 'child', 'parent_id', 'REFERENTIAL_INTEGRITY_COUNT', 'PARENT_ID, TABLE(PARENT(ID))'),
  ('off', 'child', 'id', 'NULL_COUNT', NULL),
  ('malformed', 'child', 'a b', 'NULL_COUNT', NULL);
  UPDATE DQ.DMF_METADATA SET ACTIVE_FLAG = 'N' WHERE RULE_NAME = 'off'`);

const failing = (table: string | null, rule: string) => project.rows('CALL DQ.FAILING_ROWS(?, ?)', [table, rule]);

it.each([
  ['CODE.notNull', [3]],
  [' code.notnull', [3]],
  ['CODE.unique', [1, 2]],
  ['PARENT_ID.references', [3]],
  ['ID.atMost', [4]],
  ['filtered', [3]],
  ['query', [2]],
  ['nulls', [3]],
  ['repeats', [1, 2]],
  ['listed', [1, 2]],
  ['orphans', [3]],
])('lists the rows of %s', (rule, ids) => {
  expect(
    failing('child', rule)
      .map(([id]) => id)
      .sort(),
  ).toEqual(ids);
});

it('stops at 1,000 rows', () => {
  expect(failing('SHOP.SALES.BIG', 'A.notNull')).toHaveLength(1000);
});

it.each([
  ['CHILD', 'size', 'gives a number, not rows'],
  ['CHILD', 'typo', "has no rule 'typo'. Its rules include 'CODE.notNull'"],
  ['CHILD', 'malformed', 'COLUMN_NAME must list column names'],
  ['CHILD', 'off', 'off is switched off'],
  ['PARENT', 'any', 'It has none'],
  [null, 'any', 'TABLE_FQN must be a name'],
])('explains why %s has no rows for %s', (table, rule, reason) => {
  expect(() => failing(table, rule)).toThrow(reason);
});
