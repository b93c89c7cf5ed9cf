import { RECEIVERS } from '../../shared/contract/channels.js';
import type { Channel, Steward } from '../../shared/contract/steward.js';

const UNITS = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const;

/** `1 rule`, `2 rules`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** In the largest unit that divides it. */
export function describeSeconds(seconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => seconds % each === 0) ?? ['second', 1];
  return counted(seconds / size, unit);
}

export function every(seconds: number): string {
  return `every ${describeSeconds(seconds).replace(/^1 /, '')}`;
}

function describeChannel(channel: Channel): string {
  const where =
    channel.kind === 'email' ? channel.address : `${RECEIVERS[channel.kind].label} through ${channel.integration}`;
  return channel.from === undefined ? where : `${where} from ${channel.from} up`;
}

export function describeSteward({ name, channels, remindSeconds, escalate }: Steward): string {
  const details = [channels.map(describeChannel).join(', ')];
  if (remindSeconds !== undefined) details.push(`reminded ${every(remindSeconds)}`);
  if (escalate !== undefined) {
    details.push(`after ${describeSeconds(escalate.afterSeconds)} also ${escalate.to.map(describeSteward).join(', ')}`);
  }
  const detail = details.join('; ');
  return detail === name ? name : `${name} (${detail})`;
}
