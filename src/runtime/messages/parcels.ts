// From notices to messages: one for each recipient, unless another run has it in hand or a storm is on.
import type { Channel } from '../../contract/steward.js';
import { flatMapped, groupedBy } from './collections.js';
import { type Notice, recipientOf, type Send } from './matter.js';
import { ONE_MINUTE } from './time.js';

/** The notices that go out as one message. */
export interface Parcel {
  readonly messageId: string;
  readonly channel: Channel;
  readonly notices: readonly Notice[];
}

/** A message of the last `STORM_MINUTES` that was sent, or is about to be. */
export interface RecentMessage {
  readonly messageId: string;
  readonly recipient: string;
  readonly at: number;
}

/** After this long, a run that claimed a notice and recorded nothing is taken to have died. */
const CLAIM_SPAN = 10 * ONE_MINUTE;
export const STORM_MINUTES = 15;
/** Runs for one table send a recipient this many messages in `STORM_MINUTES`, and hold the rest for a digest. */
export const STORM_MESSAGES = 5;

/** PagerDuty takes one event for each incident. */
export function parcelsOf(notices: readonly Notice[], runId: string): Parcel[] {
  const groups = groupedBy(notices, (notice) =>
    notice.route.channel.kind === 'pagerDuty' ? noticeKey(notice) : recipientOf(notice.route.channel),
  );
  let count = 0;
  return flatMapped(Array.from(groups.values()), (group) =>
    group
      .slice(0, 1)
      .map(({ route }) => ({ messageId: `${runId}-${++count}`, channel: route.channel, notices: group })),
  );
}

export function noticeKey({ matter, route }: Notice): string {
  return `${matter.id} ${recipientOf(route.channel)}`;
}

/** For each `noticeKey` that some run is working on, the message with the earliest claim. */
export function claimHolders(sends: readonly Send[], now: number): Map<string, string> {
  const ended = new Set(sends.filter((send) => send.status !== 'CLAIMED').map((send) => send.messageId));
  const latestFirst = sends
    .filter((send) => !ended.has(send.messageId) && now - send.at < CLAIM_SPAN)
    .sort((a, b) => (isEarlier(a, b) ? 1 : -1));
  return new Map(latestFirst.map((send) => [`${send.incidentId} ${send.recipient}`, send.messageId]));
}

/** How many recent messages to its recipient were claimed before this one. */
export function messagesAhead(parcel: Parcel, recent: readonly RecentMessage[]): number {
  const own = recent.find((message) => message.messageId === parcel.messageId);
  if (own === undefined || parcel.channel.kind === 'pagerDuty') return 0;
  return recent.filter((message) => message.recipient === own.recipient && isEarlier(message, own)).length;
}

function isEarlier(a: RecentMessage, b: RecentMessage): boolean {
  return a.at === b.at ? a.messageId < b.messageId : a.at < b.at;
}
