import { attempt } from '../db/execute.js';
import type { Loaded } from '../run/load.js';
import { acceptanceOf, canBeAccepted } from '../state/acceptance.js';
import { latestResult, type Result } from '../state/results.js';

/**
 * Whether ACCEPT_CHANGE announced this failure, give or take the rule's own tolerance. It is then accepted, as by
 * RESOLVE_INCIDENT, and the announcement is used up. @part staging
 */
function takeAnnounced(loaded: Loaded, result: Result): boolean {
  const { recorder, moment } = loaded;
  const { tableName, ruleName: item, metricCount = NaN, lowerBound = 0, upperBound = 0 } = result;
  const announced = loaded.recall('announced', tableName, item);
  if (announced === undefined || announced.until < moment.now || !canBeAccepted(result)) return false;
  if (!(Math.abs(metricCount - announced.value) <= (upperBound - lowerBound) / 2)) return false;
  // An acceptance counts for what was found before it.
  recorder.remember(acceptanceOf(latestResult(result), moment.now + 1));
  recorder.remember({ kind: 'announced', tableName, item, state: { ...announced, until: 0 } });
  return true;
}

/** What to tell of a failure that was announced, and so passes. */
export function acceptedBeforehand(loaded: Loaded, result: Result): string | undefined {
  const announced = loaded.recall('announced', result.tableName, result.ruleName);
  if (announced === undefined) return undefined;
  // An announcement outlives its code if `staging` is left out later.
  const taken = attempt(() => takeAnnounced(loaded, result));
  return taken.ok && taken.value ? `was accepted beforehand by ${announced.by}` : undefined;
}
