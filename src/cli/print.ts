import { styleText } from 'node:util';

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** JSON has no NaN or infinity, and null would pass for a missing value, so they are written as strings. */
export function printJson(value: unknown): void {
  const spelt = (_: string, each: unknown): unknown =>
    typeof each === 'number' && !Number.isFinite(each) ? String(each) : each;
  print(JSON.stringify(value, spelt, 2));
}

/** Colours text on a terminal only, and honours NO_COLOR and FORCE_COLOR. */
export function paint(
  style: Parameters<typeof styleText>[0],
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  // Given a list of styles, Node 20 colours whatever the stream is.
  return [style].flat().reduce((painted, each) => styleText(each, painted, { stream }), text);
}
