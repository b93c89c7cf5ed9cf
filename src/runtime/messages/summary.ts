import { recipientOf } from './matter.js';
import { countOf } from './phrases.js';
import type { Step } from './send-log.js';

export interface Sending {
  readonly sent: number;
  readonly failed: number;
  readonly held: number;
  readonly summary: string;
}

export function sendingOf(steps: readonly Step[], complaints: readonly string[]): Sending {
  const withStatus = (wanted: string): Step[] => steps.filter(({ status }) => status === wanted);
  const [sent, failed, held] = [withStatus('SENT'), withStatus('FAILED'), withStatus('HELD')];
  const sentences = [
    `${countOf(sent.length, 'message')} sent${held.length > 0 ? `, ${held.length} held for a digest` : ''}.`,
    ...failed.map(({ parcel, reason }) => `Still owed to ${recipientOf(parcel.channel)}: ${reason ?? ''}`),
    ...complaints,
  ];
  return { sent: sent.length, failed: failed.length, held: held.length, summary: sentences.join(' ') };
}
