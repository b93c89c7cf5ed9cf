const SIX_DIGITS = Math.pow(36, 6);

function hashLane(text: string, multiplier: number): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), multiplier);
    hash ^= hash >>> 15;
  }
  return ((hash >>> 0) % SIX_DIGITS).toString(36).toUpperCase().padStart(6, '0');
}

/** Twelve letters and digits. Incident ids are made of it, so it must never change. */
export function shortHashOf(text: string): string {
  return hashLane(text, 0x85ebca6b) + hashLane(text, 0xc2b2ae35);
}
