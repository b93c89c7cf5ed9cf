export const figure = (value, decimals = 0) =>
  value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

export const COST_TITLES = ['Seconds', 'CPU seconds', 'Peak MB'];

export const costCells = (run) => [figure(run.seconds, 1), figure(run.cpuSeconds, 1), figure(run.megabytes)];

/** In Markdown, as docs/performance.md has it. */
export function printTable(titles, rows) {
  const rule = titles.map((_, at) => (at === 0 ? '---' : '--:'));
  const line = (cells) => `| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`;
  console.log([line(titles), `|${rule.join('|')}|`, ...rows.map(line), ''].join('\n'));
}
