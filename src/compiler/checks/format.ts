import * as z from 'zod';
import { literal, sql, type Sql } from '../../shared/sql/fragment.js';
import { columnCheck } from './column-check.js';
import { anyOf } from './conditions.js';

interface Format {
  readonly is: string;
  readonly pattern?: string;
  /** What a pattern cannot see. */
  readonly alsoFails?: (text: Sql) => Sql;
  readonly dmf?: string;
}

const hex = (count: number): string => `[0-9A-Fa-f]{${count}}`;
const OCTET = '(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])';
const DATE = '[0-9]{4}-[0-9]{2}-[0-9]{2}';
const MINUTE = '([01][0-9]|2[0-3]):[0-5][0-9]';
const TIME = `${MINUTE}(:[0-5][0-9]([.][0-9]{1,9})?)?`;
const HOST_PART = '[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?';
const MAILBOX_PART = "[A-Za-z0-9_%+'-]+";

// Without a format, TRY_TO_DATE would also take a count of seconds, and whatever the session's format allows.
const noSuchDay = (text: Sql): Sql =>
  sql`(${text} IS NOT NULL AND TRY_TO_DATE(LEFT(${text}, 10), 'YYYY-MM-DD') IS NULL)`;

export const FORMATS = {
  email: { is: 'an e-mail address', pattern: `${MAILBOX_PART}([.]${MAILBOX_PART})*@(${HOST_PART}[.])+[A-Za-z]{2,}` },
  uuid: { is: 'a UUID', pattern: [8, 4, 4, 4, 12].map(hex).join('-'), dmf: 'INVALID_UUID_COUNT' },
  json: {
    is: 'JSON',
    // CHECK_JSON finds no fault with an empty text.
    alsoFails: (text) => sql`CHECK_JSON(${text}) IS NOT NULL OR REGEXP_LIKE(${text}, '[[:space:]]*')`,
  },
  number: { is: 'a number', pattern: '[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?' },
  integer: { is: 'a whole number', pattern: '[+-]?[0-9]+' },
  date: { is: 'an ISO date', pattern: DATE, alsoFails: noSuchDay },
  time: { is: 'an ISO time of day', pattern: TIME },
  timestamp: {
    is: 'an ISO timestamp',
    pattern: `${DATE}[T ]${TIME}(Z| ?[+-][0-9]{2}(:?[0-5][0-9])?)?`,
    alsoFails: noSuchDay,
  },
  url: {
    is: 'an http or https URL',
    pattern: `https?://${HOST_PART}([.]${HOST_PART})*(:[0-9]{1,5})?([/?#][^[:space:]]*)?`,
  },
  ipv4: { is: 'an IPv4 address', pattern: `${OCTET}([.]${OCTET}){3}` },
  phone: { is: 'an E.164 phone number', pattern: '[+][1-9][0-9]{6,14}' },
} satisfies Record<string, Format>;

const NAMES = Object.keys(FORMATS) as (keyof typeof FORMATS)[];

export const format = columnCheck({
  kind: 'format',
  on: ['text'],
  entry: {
    call: '.format(name)',
    passes: `the text is a valid ${NAMES.map((name) => `\`${name}\``).join(', ')}`,
    native: 'INVALID_UUID_COUNT for `uuid`, else custom',
  },
  args: { format: z.enum(NAMES) },
  test(args, { text }) {
    const { is, pattern, alsoFails, dmf }: Format = FORMATS[args.format];
    const faults = [
      pattern === undefined ? undefined : sql`NOT REGEXP_LIKE(${text}, ${literal(pattern)})`,
      alsoFails?.(text),
    ];
    return { fails: anyOf(faults.filter((fault) => fault !== undefined)), says: `is ${is}`, dmf };
  },
});
