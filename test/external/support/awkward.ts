// A project whose names and values hold everything that a deployer might rewrite or cut at.
import { check, column, defineTable, sql } from 'snowsteward';

export const AWKWARD_VALUES = [
  'R&D && &{x}',
  '{{3}} {% raw %} a{# b #}c',
  '<% name %>',
  'it\'s \\\' "so" \\',
  '$$; -- /* // ;>',
  'one;\n!source two\n  \nBEGIN;',
  '100% %s %(x)s ? :1',
  'Zo\u00eb \u65e5\u672c \u{1f600}',
];

export const AWKWARD_RULE = "R&D's {{rule}}; -- $$ <% \u00e9";
export const STEWARD = "o'neil@example.com";

const LINES = `"Order Lines; it's"`;
const KIND = '"Kind (100%) /* ? */"';

/** One table on each engine. */
export function awkwardTables({ maxTotal = 100 } = {}) {
  const options = { name: AWKWARD_RULE, description: AWKWARD_VALUES.join(' ') };
  return [
    defineTable({
      name: LINES,
      steward: STEWARD,
      schedule: '60 minutes',
      engine: 'dmf',
      columns: {
        ID: column.number().notNull().unique(),
        [KIND]: column.text().oneOf(AWKWARD_VALUES, options),
      },
    }),
    defineTable({
      name: 'ORDER',
      steward: STEWARD,
      schedule: '60 minutes',
      engine: 'scan',
      columns: {
        TOTAL: column.number().between({ max: maxTotal }),
        NOTE: column.text().oneOf(AWKWARD_VALUES, options),
      },
      rules: (c) => ({ noted: check.noRowWhere(sql`${c.NOTE} = ${AWKWARD_VALUES[0]} AND ${c.TOTAL} != 1`) }),
    }),
  ];
}

/** Values go in as binds, so they pass their rules only if the rules' literals arrived unchanged. */
export function createAwkwardTables(sandbox) {
  sandbox.execute(`CREATE TABLE ${LINES} (ID NUMBER, ${KIND} VARCHAR)`);
  sandbox.execute('CREATE TABLE "ORDER" (TOTAL NUMBER, NOTE VARCHAR)');
  AWKWARD_VALUES.forEach((value, at) => insertAwkwardRows(sandbox, at + 1, value));
}

export function insertAwkwardRows(sandbox, id: number, text: string) {
  for (const table of [LINES, '"ORDER"']) sandbox.execute(`INSERT INTO ${table} VALUES (?, ?)`, [id, text]);
}
