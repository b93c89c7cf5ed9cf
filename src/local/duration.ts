const SECONDS: Readonly<Record<string, number>> = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };

/** The milliseconds of `90 minutes`, `1.5 hours` or `1 day 2 hours`; undefined for anything else. */
export function parseSpan(text: string): number | undefined {
  const part = /(\d+(?:\.\d+)?)\s*(second|minute|hour|day|week)s?\b\s*/giy;
  const found = [...text.matchAll(part)];
  if (found.length === 0 || found.map(([whole]) => whole).join('') !== text) return undefined;
  const seconds = found.map(([, count, unit = '']) => Number(count) * (SECONDS[unit.toLowerCase()] ?? 0));
  return Math.round(1000 * seconds.reduce((sum, each) => sum + each));
}
