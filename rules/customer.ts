import { check, column, defineTable, sql } from 'snowsteward';
import { crm } from './stewards.js';

// On the scan engine nothing is attached to the table: a task runs the rules, on any edition of Snowflake.
export const customer = defineTable({
  name: 'CUSTOMER',
  steward: crm,
  engine: 'scan',
  schedule: { cron: '0 6 * * *', timeZone: 'UTC' },
  columns: {
    C_CUSTKEY: column.number().notNull().unique({ severity: 'critical' }),
    C_NAME: column.text().notNull(),
    C_NATIONKEY: column.number().between({ min: 0, max: 24 }),
    C_PHONE: column.text().matches('[0-9]{2}-[0-9]{3}-[0-9]{3}-[0-9]{4}'),
    C_ACCTBAL: column.number(12, 2).between({
      min: 0,
      tolerate: '10%',
      severity: 'warning',
      description: 'A few customers are always overdrawn.',
    }),
    C_MKTSEGMENT: column.text().oneOf(['AUTOMOBILE', 'BUILDING', 'FURNITURE', 'HOUSEHOLD', 'MACHINERY']),
  },
  rules: (c) => ({
    phoneFitsNation: check.everyRow(sql`TRY_TO_NUMBER(LEFT(${c.C_PHONE}, 2)) = ${c.C_NATIONKEY} + 10`),
  }),
});
