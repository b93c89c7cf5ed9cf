import { check, column, defineCleansed, definePipeline, defineTable, sql } from 'snowsteward';
import { customer } from './customer.js';
import { salesOps } from './stewards.js';

// The payment provider's feed: untidy, and with a new row each time that a payment is corrected.
const inbox = sql.table('PAYMENTS_INBOX');

export const paymentsRaw = defineTable({
  name: 'PAYMENTS_RAW',
  columns: {
    PAYMENT_ID: column.number(),
    CUSTKEY: column.number(),
    CURRENCY: column.text(),
    AMOUNT: column.number(12, 2),
    SENT_AT: column.timestampNtz(),
  },
});

// A bad row is set aside and stops nothing. A broken rule shuts the gate below.
export const paymentsClean = defineCleansed({
  name: 'PAYMENTS_CLEAN',
  from: paymentsRaw,
  refresh: 'pipeline',
  steward: salesOps,
  set: (c) => ({ CURRENCY: sql`UPPER(TRIM(${c.CURRENCY}))` }),
  latest: { per: ['PAYMENT_ID'], by: ['SENT_AT'] },
  lookup: [{ table: customer, on: { CUSTKEY: 'C_CUSTKEY' }, take: { SEGMENT: 'C_MKTSEGMENT' } }],
  quarantine: {
    into: 'PAYMENTS_REJECTED',
    unless: (c) => ({ positive: c.AMOUNT.greaterThan(0, { nulls: 'fail' }), knownCustomer: c.SEGMENT.notNull() }),
  },
  rules: (c) => ({ knownCurrency: c.CURRENCY.oneOf(['EUR', 'USD']), notEmpty: check.rowCount({ min: 1 }) }),
});

export const loadPayments = definePipeline({
  name: 'LOAD_PAYMENTS',
  steward: salesOps,
  schedule: { cron: '0 5 * * *', timeZone: 'UTC' },
  steps: (s) => {
    const land = s.sql(
      'land',
      sql`INSERT INTO ${paymentsRaw} SELECT * FROM ${inbox} EXCEPT SELECT * FROM ${paymentsRaw}`,
    );
    const cleanse = s.refresh('cleanse', paymentsClean, { after: [land] });
    const gate = s.gate('gate', [paymentsClean], { after: [cleanse] });
    s.sql(
      'publish',
      sql`CREATE OR REPLACE TABLE ${sql.table('PAYMENTS')} COPY GRANTS AS SELECT * FROM ${paymentsClean}`,
      {
        after: [gate],
      },
    );
  },
});
