import { unsupported } from '../../syntax/errors.js';
import { MAX_PRECISION, numberType } from '../../syntax/types.js';
import { quote } from '../storage.js';
import { stored } from '../typed.js';

interface NumberFormat {
  /** FM leaves out the spaces that pad the result. */
  readonly compact: boolean;
  readonly currency: string;
  readonly whole: string;
  readonly fraction: string;
}

function readFormat(format: string): NumberFormat {
  const [, compact, currency = '', whole, fraction = ''] = /^(FM)?(\$?)([90][90,]*)(?:\.([90]+))?$/i.exec(format) ?? [];
  const hasPlainGroups = whole !== undefined && /^(?:\d+|\d{1,3}(?:,\d{3})+)$/.test(whole);
  if (!hasPlainGroups) throw unsupported(`the number format '${format}'`);
  return { compact: compact !== undefined, currency, whole, fraction };
}

function digitCount(model: string): number {
  return model.replaceAll(',', '').length;
}

/** The plain number that text in the format spells, as text, or NULL. */
export function stripNumberFormat(text: string, format: string): string {
  // Spaces may follow the sign.
  if (/^(?:TM[9E]?|AUTO)$/i.test(format)) return `regexp_replace(${text}, '^ *([+-]) +', '\\1')`;
  if (/^0*X+$/i.test(format)) {
    return `CAST(TRY_CAST('0x' || nullif(regexp_extract(${text}, '^ *([[:xdigit:]]{1,${format.length}}) *$', 1), '') AS UBIGINT) AS VARCHAR)`;
  }
  const { currency, whole, fraction } = readFormat(format);
  const digits = whole.includes(',') ? '(?:\\d{1,3}(?:,\\d{3})+|\\d*)' : '\\d*';
  const pattern = ` *[+-]? *${currency && '\\$'}${digits}${fraction && `(?:\\.\\d{0,${fraction.length}})?`} *`;
  const plain = `translate(${text}, '$, ', '')`;
  const fits = `length(regexp_extract(${plain}, '^[+-]?(\\d*)', 1)) <= ${digitCount(whole)}`;
  return `CASE WHEN regexp_full_match(${text}, ${quote(pattern)}) AND ${fits} THEN ${plain} END`;
}

export function formatNumber(value: string, format: string): string {
  const { compact, currency, whole, fraction } = readFormat(format);
  const rounded = stored(value, numberType(MAX_PRECISION, fraction.length)).sql;
  const part = (index: number): string => `split_part(CAST(abs(${rounded}) AS VARCHAR), '.', ${index})`;
  const forced = Math.max(digitCount(whole.replace(/^[9,]*/, '')), 1);
  const padded = `repeat('0', ${forced} - length(${part(1)})) || ${part(1)}`;
  const grouped = whole.includes(',')
    ? `ltrim(reverse(regexp_replace(reverse(${padded}), '(\\d{3})', '\\1,', 'g')), ',')`
    : padded;
  // A 9 after the point shows a trailing zero as a space.
  const decimals = `rpad(regexp_replace(${part(2)}, '0{0,${/9*$/.exec(fraction)?.[0].length}}$', ''), ${fraction.length}, ' ')`;
  const number = `CASE WHEN ${rounded} < 0 THEN '-' ELSE '' END || ${quote(currency)} || ${grouped}${fraction && ` || '.' || ${decimals}`}`;
  const model = `${currency}${whole}${fraction && `.${fraction}`}`;
  const overflow = quote(model.replace(/\d/g, '#'));
  const text = `CASE WHEN length(${part(1)}) > ${digitCount(whole)} THEN ${overflow} ELSE ${number} END`;
  return compact ? `trim(${text})` : `lpad(${text}, ${model.length + 1}, ' ')`;
}
