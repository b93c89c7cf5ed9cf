import { BAND_LEARNS_FROM, BAND_REMEMBERS } from '../../dist/runtime/band.js';
import { judge } from '../../dist/runtime/verdict.js';
import { figure, printTable } from '../table.js';

const SERIES = 200;
const DAYS = 180;
const FIRST_JUDGED_DAY = 42;
const SPIKE_CHANCE = 0.03;

/** Each gives a day's level and the standard deviation of its noise. */
const SHAPES = {
  flat: () => [1000, 0],
  noisy: () => [1000, 30],
  trending: (day) => [1000 + 5 * day, 30],
  weekly: (day) => (day % 7 < 5 ? [1000, 30] : [400, 12]),
};

function seeded(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

function series(shape, random) {
  return Array.from({ length: DAYS }, (_, day) => {
    const [level, noise] = shape(day);
    const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const planted = random() < SPIKE_CHANCE;
    const factor = planted ? 1 + (random() < 0.5 ? -1 : 1) * (0.25 + 0.5 * random()) : 1;
    return { day, planted, value: Math.round((level + noise * normal) * factor) };
  });
}

function byBand(value, earlier) {
  return judge({ fail: { kind: 'band', sensitivity: 4 }, onEmpty: 'judge' }, { value }, earlier).status === 'FAILED';
}

function byZScore(value, earlier) {
  const mean = earlier.reduce((sum, one) => sum + one, 0) / earlier.length;
  const variance = earlier.reduce((sum, one) => sum + (one - mean) ** 2, 0) / (earlier.length - 1);
  return earlier.length >= BAND_LEARNS_FROM && Math.abs(value - mean) > 3 * Math.sqrt(variance);
}

function score(all, isAlarm, period) {
  const [spikes, ordinary] = [[], []];
  for (const points of all) {
    for (const { day, planted, value } of points.slice(FIRST_JUDGED_DAY)) {
      const earlier = points.slice(0, day).filter((point) => (day - point.day) % period === 0);
      const values = earlier.slice(-BAND_REMEMBERS).map((point) => point.value);
      (planted ? spikes : ordinary).push(isAlarm(value, values));
    }
  }
  const share = (alarms, decimals) => `${figure((100 * alarms.filter(Boolean).length) / alarms.length, decimals)}%`;
  return [share(spikes, 0), share(ordinary, 2)];
}

export function benchAnomaly() {
  const rows = Object.entries(SHAPES).flatMap(([name, shape]) => {
    const random = seeded(20_260_501);
    const all = Array.from({ length: SERIES }, () => series(shape, random));
    const row = (title, period) => [title, ...score(all, byBand, period), ...score(all, byZScore, period)];
    return name === 'weekly' ? [row(name, 1), row('weekly, by weekday', 7)] : [row(name, 1)];
  });
  printTable(['Series', 'Caught', 'False alarms', 'z-score: caught', 'z-score: false alarms'], rows);
}
