import { compilationError, SnowflakeError, unsupported } from '../syntax/errors.js';
import { quote } from './storage.js';

const RAISED = /Snowflake (\d{6}) (\w{5}) ([^]*)/;
const RAISED_BY_CAST = /^Conversion Error: Could not convert string '(Snowflake [^]*?)' to INT32/;
const UNSUPPORTED_CODE = '000002';

/** SQL that fails with Snowflake's error. It is NULL instead if `value`, which replaces `%s`, is NULL. */
export function raise(code: string, sqlState: string, message: string, value?: string): string {
  const pieces = `Snowflake ${code} ${sqlState} ${message}`.split('%s').map(quote);
  return `error(${pieces.join(` || ${value ?? "'%s'"} || `)})`;
}

/** DuckDB refuses `error()` in a window's keys. A cast of the message fails too, and its error quotes the message. */
export function raisingByCast(sql: string): string {
  const closers: string[] = [];
  return sql.replace(/'[^']*'|"[^"]*"|\berror\(|[()]/g, (token) => {
    if (token === ')') return closers.pop() ?? token;
    if (token.endsWith('(')) closers.push(token === '(' ? ')' : ' AS INTEGER) AS "NULL")');
    return token === 'error(' ? 'CAST(CAST(' : token;
  });
}

export function raiseUnsupported(what: string): string {
  const { code, sqlState, message } = unsupported(what);
  return raise(code, sqlState, message);
}

export function misplacedWindow(): SnowflakeError {
  return compilationError(
    '002037',
    '42601',
    'Window function appears outside of SELECT, QUALIFY, and ORDER BY clauses.',
  );
}

type Rule = readonly [pattern: RegExp, error: (detail: string) => SnowflakeError];

const RULES: readonly Rule[] = [
  [/Division by zero/i, () => new SnowflakeError('100051', '22012', 'Division by zero')],
  [
    /More than one row returned by a subquery/,
    () => new SnowflakeError('090150', '22000', 'Single-row subquery returns more than one row.'),
  ],
  [/Unknown TimeZone '(.*)'/, (zone) => new SnowflakeError('100098', '22000', `Unknown timezone: '${zone}'`)],
  [
    /(?:Overflow in|Conversion Error:.*(?:DECIMAL|INT\d))/,
    () => new SnowflakeError('100046', '22003', 'Number out of representable range'),
  ],
  [
    /cannot take (?:the )?(logarithm|square root)/,
    (operation) => new SnowflakeError('100044', '22003', `Invalid floating point operation: ${operation}`),
  ],
  [
    /column "?(.*?)"? must appear in the GROUP BY clause/i,
    (name) =>
      compilationError('000979', '42601', `[${name.replace(/\^(.)/g, '$1')}] is not a valid group by expression`),
  ],
  [
    /(\w+(?: BY)?) clause cannot contain aggregates/,
    (clause) => compilationError('002036', '42601', `Invalid aggregate function in ${clause.toLowerCase()} clause`),
  ],
  [
    /aggregate function calls cannot be nested/,
    () => compilationError('002035', '42601', 'Aggregate functions cannot be nested'),
  ],
  [/cannot contain window function|window function calls cannot be nested/, misplacedWindow],
  [
    /at least one window function must appear/,
    () => compilationError('002038', '42601', 'found QUALIFY clause but no window function.'),
  ],
  [
    /((?:invalid|bad|missing|no argument for) (?:repetition|escape|perl operator|character class|[\])]).*)/,
    (cause) => new SnowflakeError('100048', '2201B', `Invalid regular expression: ${cause}`),
  ],
  [
    /Invalid input for hex digit|Could not decode string .* as base64|Failure in decode/,
    () => new SnowflakeError('100107', '22000', 'The value is not validly encoded'),
  ],
  [
    /(?:is undefined outside|input value .* is out of range)/,
    () => new SnowflakeError('100044', '22003', 'Invalid floating point operation'),
  ],
  [/subqueries in lambda/i, () => unsupported('this subquery inside a lambda or a function of arrays')],
  [
    /rewrite|Pattern has fewer than|Pattern has \d+ groups/i,
    () => unsupported('this backslash or group number with this regular expression'),
  ],
  [
    /No magic bytes found|too small to be a Parquet file|TProtocolException|don't know what type:|decompression failure/i,
    () => new SnowflakeError('100152', '22000', 'Error parsing the Parquet file: it is damaged, or in another format'),
  ],
  [/Max expression depth limit/, () => unsupported('SQL nested this deeply')],
];

/** The Snowflake error that a DuckDB error stands for. One with no counterpart is the sandbox's own limit, and keeps DuckDB's words as its cause. */
export function fromEngineError(message: string): SnowflakeError {
  const [firstLine = ''] = message.split('\n');
  const raised = RAISED_BY_CAST.exec(message)?.[1] ?? message;
  const [, code, sqlState, text] = (RAISED.test(firstLine) && RAISED.exec(raised)) || [];
  if (code && sqlState && text) return new SnowflakeError(code, sqlState, text, code === UNSUPPORTED_CODE);
  for (const [pattern, error] of RULES) {
    const match = pattern.exec(firstLine);
    if (match) return error(match[1] ?? '');
  }
  return Object.assign(unsupported('something in this statement, and cannot tell what'), { cause: new Error(message) });
}
