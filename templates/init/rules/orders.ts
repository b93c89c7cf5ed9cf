import { check, column, defineTable, sql } from 'snowsteward';

export const orders = defineTable({
  name: 'ORDERS',
  steward: 'sales-ops@example.com',
  schedule: '60 minutes',
  columns: {
    ORDER_ID: column.number().notNull().unique({ severity: 'critical' }),
    STATUS: column.text().oneOf(['PLACED', 'SHIPPED']),
    TOTAL: column.number(12, 2).greaterThan(0),
    PLACED_ON: column.date().notNull(),
    SHIPPED_ON: column.date(),
  },
  rules: (c) => ({
    shipsAfterOrder: check.noRowWhere(sql`${c.SHIPPED_ON} < ${c.PLACED_ON}`),
  }),
});
