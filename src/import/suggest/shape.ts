// The pattern that codes such as INV-000123 have in common.

const RUN = /[0-9]+|[A-Za-z]+|./gs;
const MAX_RUNS = 12;

function kindOf(run: string): string {
  return /^[0-9]/.test(run) ? '9' : /^[A-Za-z]/.test(run) ? 'A' : run;
}

function runPattern(runs: readonly string[], alone: boolean): string {
  const [first = ''] = runs;
  const sameLength = runs.every((run) => run.length === first.length);
  if (kindOf(first) === '9') {
    // A counter that is not padded outgrows its length. Groups of digits, as in a phone number, do not.
    const fixed = sameLength && (!alone || runs.some((run) => run.startsWith('0')));
    return fixed ? `[0-9]{${first.length}}` : '[0-9]+';
  }
  if (kindOf(first) !== 'A') return first.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  if (runs.every((run) => run === first)) return first;
  const letters =
    ['[A-Z]', '[a-z]'].find((each) => runs.every((run) => new RegExp(`^${each}+$`).test(run))) ?? '[A-Za-z]';
  return letters + (sameLength ? `{${first.length}}` : '+');
}

/** Absent unless all the values are the same runs of digits, letters and signs, with digits among them. */
export function commonShape(values: readonly string[]): string | undefined {
  if (values.some((value) => value.length > 100 || /[^ -~]/.test(value))) return undefined;
  const split = values.map((value): string[] => value.match(RUN) ?? []);
  const kinds = split[0]?.map(kindOf) ?? [];
  const alike = split.every(
    (runs) => runs.length === kinds.length && runs.every((run, at) => kindOf(run) === kinds[at]),
  );
  if (!alike || !kinds.includes('9') || kinds.length > MAX_RUNS) return undefined;
  const numbers = kinds.filter((kind) => kind === '9').length;
  return kinds
    .map((_, at) =>
      runPattern(
        split.map((runs) => runs[at] ?? ''),
        numbers === 1,
      ),
    )
    .join('');
}
