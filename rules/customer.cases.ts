import { testRules } from 'snowsteward';
import { customer } from './customer.js';

export const customerCases = testRules(customer, {
  base: {
    C_CUSTKEY: 7,
    C_NAME: 'Customer#000000007',
    C_NATIONKEY: 18,
    C_PHONE: '28-190-982-9759',
    C_ACCTBAL: 9561.95,
    C_MKTSEGMENT: 'AUTOMOBILE',
  },
  cases: {
    'a good customer': { rows: [{}] },
    'a customer loaded twice': { rows: [{}, {}], fails: { 'C_CUSTKEY.unique': 1 } },
    'no key and no name': {
      rows: [{ C_CUSTKEY: null, C_NAME: null }],
      fails: { 'C_CUSTKEY.notNull': 1, 'C_NAME.notNull': 1 },
    },
    'an unknown nation': { rows: [{ C_NATIONKEY: 25 }], fails: { 'C_NATIONKEY.between': 1, phoneFitsNation: 1 } },
    'a short phone number': { rows: [{ C_PHONE: '28-190-982' }], fails: { 'C_PHONE.matches': 1 } },
    'an unknown segment': { rows: [{ C_MKTSEGMENT: 'TOYS' }], fails: { 'C_MKTSEGMENT.oneOf': 1 } },
    'one in ten is overdrawn': { rows: overdrawn(1) },
    'two in ten are overdrawn': { rows: overdrawn(2), fails: { 'C_ACCTBAL.between': 2 } },
  },
});

function overdrawn(count: number) {
  return Array.from({ length: 10 }, (_, n) => ({ C_CUSTKEY: n, C_ACCTBAL: n < count ? -1 : 1 }));
}
