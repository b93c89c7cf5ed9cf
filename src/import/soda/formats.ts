// SodaCL's named formats. Each accepts what Soda's accepts, which is not always what its name suggests.
import { type Expr, q } from '../draft/expr.js';
import { lookUp, Unusable } from '../source/item.js';

const MARKS: Readonly<Record<string, string>> = { '': '[.,]', ' point': '[.]', ' comma': ',' };
const CURRENCY = ' *([A-Z]{3}|[a-z]{3})';
const [DAY, MONTH, YEAR] = ['(0?[1-9]|[12]\\d|3[01])', '(0?[1-9]|1[0-2])', '([12]\\d)?\\d{2}'];
const [HOUR_24, HOUR_12, MINUTE] = ['([01]?\\d|2[0-3])', '(0?\\d|1[0-2])', '[0-5]?\\d'];
const SECOND = `${MINUTE}([.,]\\d+)?`;
const LETTERS = 'A-Za-z\u00c0-\u0233';

function signed(name: string, amount: (digit: string) => string, unit = ''): [string, string][] {
  return [
    [name, `[-+]? *${amount('\\d')}${unit}`],
    [`positive ${name}`, `[+]? *${amount('\\d')}${unit}`],
    [`negative ${name}`, `(- *${amount('\\d')}|${amount('0')})${unit}`],
  ];
}

const NUMBERS: Readonly<Record<string, string>> = Object.fromEntries([
  ...signed('integer', (digit) => `${digit}+`),
  ...Object.entries(MARKS).flatMap(([suffix, mark]) => {
    const amount = (digit: string): string => `(${digit}*${mark})?${digit}+`;
    return [...signed(`decimal${suffix}`, amount), ...signed(`percentage${suffix}`, amount, ' *%')];
  }),
  ['money', `[-+]? *(\\d*[.,])?\\d+${CURRENCY}`],
  ['money point', `[-+]? *\\d{1,3}(,\\d{3})*(.\\d+)?${CURRENCY}`],
  ['money comma', `[-+]? *\\d{1,3}([.]\\d{3})*(,\\d+)?${CURRENCY}`],
]);

const ISO_DAY = '[12]\\d{3}-?((0[1-9]|1[0-2])-?(0[1-9]|[12]\\d|3[01])|W[0-5]\\d(-?[1-7])?|[0-3]\\d{2})';
const ISO_TIME = `${HOUR_24}(:?[0-5]\\d(:?[0-5]\\d([.,]\\d+)?)?)?(Z|[-+]${HOUR_24}:?[0-5]\\d)?`;

/** These may have spaces around them. */
const PADDED: Readonly<Record<string, string>> = {
  ...NUMBERS,
  'date us': [MONTH, DAY, YEAR].join('[-./]'),
  'date eu': [DAY, MONTH, YEAR].join('[-./]'),
  'date inverse': [YEAR, MONTH, DAY].join('[-./]'),
  'date iso 8601': `${ISO_DAY}([ T]${ISO_TIME})?`,
  ...Object.fromEntries(
    Object.entries({ '24h': HOUR_24, '12h': HOUR_12 }).flatMap(([clock, hour]) => [
      [`time ${clock}`, `${hour}:${MINUTE}(:${SECOND})?`],
      [`time ${clock} nosec`, `${hour}:${MINUTE}`],
      [`timestamp ${clock}`, `${hour}:${MINUTE}:${SECOND}`],
    ]),
  ),
};

const IP_ADDRESS = '\\d{1,3}([.]\\d{1,3}){3}';

const EXACT: Readonly<Record<string, string>> = {
  uuid: '[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}',
  'ip address': IP_ADDRESS,
  'ipv4 address': IP_ADDRESS,
  email: `[-${LETTERS}0-9._%+]+@[-${LETTERS}0-9._%]+[.][A-Za-z]{2,4}`,
  'phone number': '(([+]\\d{1,2}\\s)?[(]?\\d{3}[)]?[-.\\s])?\\d{3}[-.\\s]\\d{4}',
  'credit card number': '\\d{14,19}|\\d{4}(-\\d{4}){3}|\\d{4}( \\d{4}){3}',
};

export function formatPattern(name: string): string {
  const padded = lookUp(PADDED, name);
  const pattern = padded === undefined ? lookUp(EXACT, name) : ` *${padded} *`;
  if (pattern === undefined) throw new Unusable(`The format "${name}" has no counterpart. Write it with matches().`);
  return pattern;
}

/** The number in a text of this format, as Soda takes it; the value itself for other formats. */
export function numberIn(value: Expr, format: string | undefined): Expr {
  if (lookUp(NUMBERS, format ?? '') === undefined) return value;
  return q`TRY_TO_DOUBLE(REPLACE(REGEXP_REPLACE(${value}, ${'[^-0-9.,]'}, ''), ',', '.'))`;
}
