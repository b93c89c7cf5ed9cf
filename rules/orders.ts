import { check, column, defineTable } from 'snowsteward';
import { customer } from './customer.js';
import { salesOps } from './stewards.js';

// Each of these rules has a data metric function, so the table gets the dmf engine: expectations, and one alert over them.
export const orders = defineTable({
  name: 'ORDERS',
  steward: salesOps,
  schedule: '60 minutes',
  columns: {
    O_ORDERKEY: column.number().notNull().unique({ severity: 'critical' }),
    O_CUSTKEY: column.number().notNull().references(customer.columns.C_CUSTKEY),
    O_ORDERSTATUS: column.text().oneOf(['F', 'O', 'P']),
    O_TOTALPRICE: column.number(12, 2).greaterThan(0),
    O_ORDERDATE: column.date().notNull(),
    O_CLERK: column.text().matches('Clerk#[0-9]{9}', { severity: 'warning' }),
  },
  rules: () => ({
    fullyLoaded: check.rowCount({ min: 500 }),
  }),
});
