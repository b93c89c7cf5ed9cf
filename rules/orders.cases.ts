import { testRules } from 'snowsteward';
import { customer } from './customer.js';
import { orders } from './orders.js';

export const orderCases = testRules(orders, {
  // A good row. Each case says only how its rows differ from it.
  base: {
    O_ORDERKEY: 1,
    O_CUSTKEY: 7,
    O_ORDERSTATUS: 'O',
    O_TOTALPRICE: 120.5,
    O_ORDERDATE: '1998-07-01',
    O_CLERK: 'Clerk#000000951',
  },
  others: [{ table: customer, rows: [{ C_CUSTKEY: 7 }] }],
  ignore: ['fullyLoaded'],
  cases: {
    'a good order': { rows: [{}] },
    'an order loaded three times': { rows: [{}, {}, {}], fails: { 'O_ORDERKEY.unique': 1 } },
    'a free order': { rows: [{ O_TOTALPRICE: 0 }], fails: { 'O_TOTALPRICE.greaterThan': 1 } },
    'an unknown customer': { rows: [{ O_CUSTKEY: 8 }], fails: { 'O_CUSTKEY.references': 1 } },
    'a missing customer is not also unknown': { rows: [{ O_CUSTKEY: null }], fails: { 'O_CUSTKEY.notNull': 1 } },
    'no key and no date': {
      rows: [{ O_ORDERKEY: null, O_ORDERDATE: null }],
      fails: { 'O_ORDERKEY.notNull': 1, 'O_ORDERDATE.notNull': 1 },
    },
    'codes in the wrong case': {
      rows: [{ O_ORDERSTATUS: 'o', O_CLERK: 'CLERK#000000951' }],
      fails: { 'O_ORDERSTATUS.oneOf': 1, 'O_CLERK.matches': 1 },
    },
  },
});

export const loadCases = testRules(orders, {
  cases: { 'nothing was loaded': { rows: [], fails: { fullyLoaded: 0 } } },
});
