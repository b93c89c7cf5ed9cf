type Maybe = number | null | undefined;

export const NOTHING = '\u2013';

const numbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });
const fractions = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 4 });
const times = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });

export function showNumber(value: Maybe): string {
  return typeof value === 'number' ? (Math.abs(value) < 1 ? fractions : numbers).format(value) : NOTHING;
}

/** Only all is 100%, and only none is 0%. */
export function showRate(rate: Maybe): string {
  if (typeof rate !== 'number') return NOTHING;
  const isExact = rate === 0 || Math.abs(rate - 100) < 1e-9;
  return `${Number((isExact ? rate : Math.min(99.9, Math.max(0.1, rate))).toFixed(1))}%`;
}

export function showTime(seconds: Maybe): string {
  return typeof seconds === 'number' ? `${times.format(seconds * 1000)} UTC` : NOTHING;
}

export function showMinutes(minutes: Maybe): string {
  if (typeof minutes !== 'number') return NOTHING;
  if (minutes < 90) return `${Math.round(minutes)} min`;
  return minutes < 48 * 60 ? `${Number((minutes / 60).toFixed(1))} h` : `${Number((minutes / 1440).toFixed(1))} days`;
}

export function counted(count: number, noun: string): string {
  return `${showNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
}
