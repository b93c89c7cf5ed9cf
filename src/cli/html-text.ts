import { oneLine } from './grid.js';

const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };

const LABEL_WIDTH = 8;

/** An e-mail's HTML as text for a terminal, without the title that repeats its subject. */
export function htmlToLines(html: string): string[] {
  const text = html
    .replace(/<(head|style|h1)\b[^]*?<\/\1>/gi, '')
    .replace(/<pre\b[^]*?<\/pre>/gi, (block) => block.replaceAll('\n', '<br>'))
    .replace(/\s+/g, ' ')
    .replace(/(?<=<tr\b[^>]*><td\b[^>]*>)[^<]*/gi, (label) => label.padEnd(LABEL_WIDTH))
    .replace(/<\/(?:p|h\d|table|ul|ol|pre)>/gi, '\n\n')
    .replace(/<(?:br|\/tr|\/li|\/div)\b[^>]*>/gi, '\n')
    .replace(/<li\b[^>]*>/gi, '- ')
    .replace(/<\/t[dh]>/gi, ' ')
    .replace(/<[^>]*>/g, '')
    .replace(/&(?:#(\d{1,6})|#x([\da-f]{1,5})|(\w+));/gi, (entity, decimal?: string, hex?: string, name?: string) =>
      name === undefined ? String.fromCodePoint(Number(decimal ?? `0x${hex}`)) : (ENTITIES[name] ?? entity),
    );
  const lines = text
    .trim()
    .split('\n')
    .map((line) => oneLine(line.trim()));
  return lines.filter((line, at) => line !== '' || lines[at - 1] !== '');
}
