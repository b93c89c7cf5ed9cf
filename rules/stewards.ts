import { channel, defineSteward } from 'snowsteward';

export const salesOps = defineSteward({ name: 'salesOps', notify: [channel.email('sales-ops@example.com')] });

export const crm = defineSteward({ name: 'crm', notify: [channel.email('crm@example.com')] });
