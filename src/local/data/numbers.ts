import type { DecimalMark } from './types.js';

const PLAIN_INTEGER = /^-?(?:0|[1-9]\d*)$/;

function spelling(point: string, group: string): RegExp {
  const separator = `[${group} '\u2019\u00a0\u202f]`;
  const grouped = `[1-9]\\d{0,2}(?:${separator}\\d{3})+|[1-9]\\d?(?:${separator}\\d{2})+${separator}\\d{3}`;
  return new RegExp(`^([-+\u2212]?)(\\d*|${grouped})(?:[${point}](\\d*))?(?:[eE]([-+]?\\d{1,3}))?$`);
}

const SPELLINGS: Record<DecimalMark, RegExp> = { point: spelling('.', ','), comma: spelling(',', '.') };

/** Ledgers write -7 as `(7)` or `7-`, and East Asian keyboards type full-width digits. */
function signFirst(text: string): string {
  return text.replace(/[\uff08-\uff19]/g, (wide) => wide.normalize('NFKC')).replace(/^\((.+)\)$|^(.+)-$/, '-$1$2');
}

/** A number as plain decimal text, digit for digit: it never passes through a double. */
export function readDecimal(text: string, mark: DecimalMark): string | undefined {
  if (PLAIN_INTEGER.test(text)) return text;
  const [, sign, grouped = '', fraction = '', exponent = '0'] = SPELLINGS[mark].exec(signFirst(text)) ?? [];
  const whole = grouped.replace(/\D/g, '');
  if (whole === '' && fraction === '') return undefined;
  const point = whole.length + Number(exponent);
  const digits = '0'.repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, '') || '0';
  const after = digits.slice(Math.max(0, point));
  return (sign === '' || sign === '+' ? '' : '-') + before + (after === '' ? '' : `.${after}`);
}

export function readFloat(text: string, mark: DecimalMark): string | undefined {
  const special = /^(?:(nan)|([-+]?)inf(?:inity)?)$/i.exec(text);
  if (special !== null) return special[1] === undefined ? `${special[2] === '-' ? '-' : ''}inf` : 'NaN';
  const decimal = readDecimal(text, mark);
  return Number.isFinite(Number(decimal)) ? decimal : undefined;
}

/** How many digits plain decimal text has on each side of its point. */
export function digitsOf(decimal: string): { whole: number; scale: number } {
  const point = decimal.indexOf('.');
  const start = decimal.startsWith('-') ? 1 : 0;
  const whole = decimal[start] === '0' ? 0 : (point < 0 ? decimal.length : point) - start;
  return { whole, scale: point < 0 ? 0 : decimal.length - point - 1 };
}
