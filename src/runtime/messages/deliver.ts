import type { Home, Settings } from '../../contract/stored.js';
import { attempt } from '../db/execute.js';
import { writeRows } from '../db/write-rows.js';
import { inGroupsOf, indexedBy } from '../lists.js';
import { claimParcels, narrowed } from './claims.js';
import type { Ledger } from './ledger.js';
import type { Matter, Notice } from './matter.js';
import { owedNotices } from './owed.js';
import { liveClaims, messagesAhead, noticeKey, type Parcel, parcelsOf, sendKey, STORM_MESSAGES } from './parcels.js';
import { sendLogInsert, type Step } from './send-log.js';
import { transmit } from './transmit.js';

/** A crash between sending and recording repeats at most this many messages. */
const MESSAGES_PER_RECORD = 10;
const STORM_NOTE = 'Many tables have news at once. Any more in the next minutes will follow in one digest.';
const HELD_REASON = 'Many tables have news at once, so it waits for a digest.';

export interface Delivery {
  readonly settings: Settings;
  readonly matters: readonly Matter[];
  readonly ledger: Pick<Ledger, 'sends' | 'recent' | 'moment'>;
  /** The tables of a run that is one among many, and so must hold back in a storm. */
  readonly tables?: readonly string[] | undefined;
}

/** Sends each recipient what they are owed, and logs it. When nothing is owed it runs no statement. */
export function deliver(home: Home, delivery: Delivery): Step[] {
  const { settings, tables, ledger } = delivery;
  const { now } = ledger.moment;
  const last = indexedBy(
    ledger.sends.slice().sort((a, b) => a.at - b.at),
    sendKey,
  );
  const isHeld = (notice: Notice): boolean => last.get(noticeKey(notice))?.status === 'HELD';
  const claimed = liveClaims(ledger.sends, now);
  const notices = owedNotices(delivery.matters, ledger.sends, now).filter(
    (notice) => !claimed.has(noticeKey(notice)) && (tables?.includes(notice.matter.table) !== false || isHeld(notice)),
  );
  const parcels = parcelsOf(notices, ledger.moment.id);
  const isStormy = (parcel: Parcel): boolean =>
    tables !== undefined && messagesAhead(parcel, ledger.recent) >= STORM_MESSAGES;
  const hold = (parcel: Parcel): Step => ({ parcel, status: 'HELD', reason: HELD_REASON });
  const steps = narrowed(parcels.filter(isStormy), (notice) => !isHeld(notice)).map(hold);
  writeRows([sendLogInsert(home, steps)]);

  const wanted = parcels.filter((parcel) => !isStormy(parcel));
  if (wanted.length === 0) return steps;
  const { won, recent } = claimParcels(home, wanted);
  for (const batch of inGroupsOf(won, MESSAGES_PER_RECORD, () => 1)) {
    const outcomes = batch.map((parcel) => {
      const ahead = tables === undefined ? 0 : messagesAhead(parcel, recent);
      if (ahead >= STORM_MESSAGES) return hold(parcel);
      return transmit(parcel, ahead === STORM_MESSAGES - 1 ? [STORM_NOTE] : [], settings, now);
    });
    // What is not recorded is sent again, so this is worth a second try. Recording it twice does no harm.
    const record = (): void => writeRows([sendLogInsert(home, outcomes)]);
    if (!attempt(record).ok) record();
    steps.push(...outcomes);
  }
  return steps;
}
