import { testRules } from 'snowsteward';
import { paymentsClean } from './payments.js';

// These rows stand in for the cleansed table's own, as the gate would see them.
export const paymentCases = testRules(paymentsClean, {
  base: { PAYMENT_ID: 1, CURRENCY: 'EUR' },
  cases: {
    'a good payment': { rows: [{}] },
    'an unknown currency': { rows: [{ CURRENCY: 'XXX' }], fails: { knownCurrency: 1 } },
    'nothing to publish': { rows: [], fails: { notEmpty: 0 } },
  },
});
