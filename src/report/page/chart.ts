import uPlot from 'uplot';
import { h } from './dom.js';
import { showTime } from './format.js';

export interface Line {
  readonly label: string;
  /** A colour of page.css. */
  readonly tone: string;
  readonly values: readonly (number | null | undefined)[];
  readonly kind: 'area' | 'line' | 'bound' | 'dots';
}

interface Chart {
  readonly label: string;
  readonly times: readonly number[];
  readonly lines: readonly Line[];
  readonly show: (value: number | null) => string;
  /** Rates by day, as against values at moments. */
  readonly daily?: boolean;
}

const DAY = 86_400;
const days = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
const hours = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short', timeZone: 'UTC' });
const drawn = new Set<{ plot: uPlot; observer: ResizeObserver }>();

/** A canvas cannot read CSS variables, so this resolves one for the theme in force. */
function colour(tone: string): string {
  const probe = document.body.appendChild(h('i'));
  probe.style.color = `var(--${tone})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function seriesOf({ label, tone, kind }: Line, show: Chart['show'], count: number): uPlot.Series {
  const stroke = colour(tone);
  const points = { show: kind === 'dots' || count < 2, size: 8, fill: stroke };
  const series = { label, stroke, width: 2, points, value: (_: uPlot, value: number | null) => show(value) };
  if (kind === 'area') return { ...series, fill: stroke.replace(')', ', 0.1)') };
  if (kind === 'bound') return { ...series, width: 1.5, dash: [6, 5], paths: uPlot.paths.stepped?.({ align: 1 }) };
  return kind === 'dots' ? { ...series, paths: () => null } : series;
}

function optionsOf({ times, lines, show, daily }: Chart, width: number): uPlot.Options {
  const grid = { stroke: colour('line'), width: 1 };
  const axis = { stroke: colour('muted'), grid, ticks: { show: false }, font: '12px Inter, system-ui, sans-serif' };
  const tick = (seconds: number): string => (seconds % DAY === 0 ? days : hours).format(seconds * 1000);
  const [only] = times.length === 1 ? times : [];
  return {
    width,
    height: 200,
    padding: [10, 24, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), 'Etc/UTC'),
    scales: {
      x: only === undefined ? {} : { range: [only - DAY, only + DAY] },
      y: daily ? { range: (_, min) => [Math.max(0, Math.floor((min - 1) / 10) * 10), 100] } : {},
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: 70,
        grid: { show: false },
        values: (_, ticks) => ticks.map(tick),
        ...(daily && { incrs: [1, 2, 7, 14, 28].map((count) => count * DAY) }),
      },
      {
        ...axis,
        size: (_, labels: string[] | null) => 16 + 8 * Math.max(3, ...(labels ?? []).map(({ length }) => length)),
        values: (_, ticks) => ticks.map(show),
      },
    ],
    series: [
      { label: daily ? 'Day' : 'Time', value: (_, at: number | null) => (daily && at ? tick(at) : showTime(at)) },
      ...lines.map((line) => seriesOf(line, show, times.length)),
    ],
  };
}

/** It is drawn once its place in the page has a width. */
export function chart(description: Chart): HTMLElement {
  for (const each of drawn) {
    if (each.plot.root.isConnected) continue;
    each.observer.disconnect();
    each.plot.destroy();
    drawn.delete(each);
  }
  const holder = h('div', { class: 'chart', role: 'img', 'aria-label': description.label });
  const data = [description.times, ...description.lines.map(({ values }) => values.map((value) => value ?? null))];
  let plot: uPlot | undefined;
  const observer = new ResizeObserver(() => {
    const width = holder.clientWidth;
    if (plot) plot.setSize({ width, height: plot.height });
    else if (width > 0) {
      plot = new uPlot(optionsOf(description, width), data as uPlot.AlignedData, holder);
      drawn.add({ plot, observer });
    }
  });
  observer.observe(holder);
  return holder;
}
