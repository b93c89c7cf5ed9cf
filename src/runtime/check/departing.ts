// A deployment replaces the engines before the tables' files, as a new rule needs its code first. So the last rule that
// needs some code outlives that code by a moment.
import { UNFINISHED_DEPLOYMENT } from '../../shared/contract/engines.js';
import { ONE_HOUR } from '../messages/time.js';
import type { Recorder } from '../run/record.js';
import type { Result } from '../state/results.js';

/** Such a rule has an hour's grace. A new or edited rule has none, as its code was never there. */
export function isDeparting(recorder: Recorder, result: Result): boolean {
  const last = recorder.lastResult(result);
  if (result.status !== 'ERROR' || !result.message.includes(UNFINISHED_DEPLOYMENT) || last === undefined) return false;
  if (last.state.status === 'ERROR' || last.state.fingerprint !== result.fingerprint) return false;
  return last.state.message !== result.message || result.measurementTime - Number(last.recordedAt) < ONE_HOUR;
}

/** As SKIPPED, so that it pages nobody, and only once, as the hour counts from that. */
export function recordDeparting(recorder: Recorder, error: Result): void {
  if (recorder.lastResult(error)?.state.message !== error.message) recorder.add({ ...error, status: 'SKIPPED' });
}
