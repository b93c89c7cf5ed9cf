import { Cancellation } from '../context.js';
import { optionalText, refusal } from '../objects/arguments.js';
import type { Services } from '../objects/services.js';
import { DAY, HOUR, MINUTE, SECOND } from './units.js';

const UNITS: Readonly<Record<string, number>> = {
  DAYS: DAY,
  HOURS: HOUR,
  MINUTES: MINUTE,
  SECONDS: SECOND,
  MILLISECONDS: 1,
  MICROSECONDS: 1e-3,
  NANOSECONDS: 1e-6,
};

/** SYSTEM$WAIT moves the virtual clock. It is the only way for a statement to take time, and so to time out. */
export function installWait({ account: { clock, registry }, deadlines }: Services): void {
  registry.functions.set('SYSTEM$WAIT', {
    parameters: ['AMOUNT', 'TIME_UNIT?'],
    returns: 'VARCHAR',
    call({ session }, [amount, unitName]) {
      const unit = optionalText(unitName)?.toUpperCase() ?? 'SECONDS';
      const milliseconds = Number(amount) * (UNITS[unit] ?? Number.NaN);
      if (!(milliseconds >= 0)) throw refusal(`SYSTEM$WAIT cannot wait ${optionalText(amount)} ${unit}.`);
      const end = clock.micros + Math.round(milliseconds * 1000);
      const deadline = deadlines.get(session);
      if (deadline && end > deadline.at * 1000) {
        clock.micros = Math.max(clock.micros, deadline.at * 1000);
        const seconds = Math.ceil(deadline.timeoutMilliseconds / SECOND).toLocaleString('en-US');
        throw new Cancellation(
          `Statement reached its statement or warehouse timeout of ${seconds} second(s) and was canceled.`,
        );
      }
      clock.micros = end;
      return `waited ${Number(amount)} ${unit.toLowerCase()}`;
    },
  });
}
