import { syntaxError, unsupported } from './errors.js';

export interface Token {
  /** `word` is unquoted, `quoted` a "name", `dollar` a `$name` or `$1`. */
  readonly kind: 'word' | 'quoted' | 'string' | 'number' | 'dollar' | 'symbol' | 'end';
  /** Words are upper-cased; quotes and escapes are resolved. */
  readonly value: string;
  readonly start: number;
  readonly end: number;
}

const MAX_TEXT_LENGTH = 32 * 1024 * 1024;
const BLANK = /(?:[\s\uFEFF]+|(?:--|\/\/)[^\r\n]*)/y;
const WORD = /[A-Za-z_][\w$]*/y;
const NUMBER = /(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const DOLLAR = /\$\w[\w$]*/y;
const SYMBOL = /->>|::|:=|=>|->|<=|>=|<>|!=|\|\||[^]/uy;
const ESCAPE = /''|\\(?:([0-3][0-7]{2})|x([\da-fA-F]{2})|u([\da-fA-F]{4})|([^]))/g;
const CONTROLS: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', 0: '\0' };

function unescape(body: string): string {
  return body.replace(ESCAPE, (_all, octal?: string, byte?: string, unit?: string, other?: string) => {
    if (octal !== undefined) return String.fromCharCode(parseInt(octal, 8));
    const hex = byte ?? unit;
    if (hex !== undefined) return String.fromCharCode(parseInt(hex, 16));
    return other === undefined ? "'" : (CONTROLS[other] ?? other);
  });
}

function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

function endOf(closer: string, text: string, start: number): number {
  const at = text.indexOf(closer, start + closer.length);
  if (at < 0) throw syntaxError(text, start, `missing the closing ${closer}`);
  return at + closer.length;
}

function endOfQuoted(text: string, start: number): number {
  const quote = text.charAt(start);
  for (let at = start + 1; at < text.length; at++) {
    const char = text[at];
    if (char === '\\' && quote === "'") at++;
    else if (char === quote && text[++at] !== quote) return at;
  }
  throw syntaxError(text, start, `missing the closing ${quote}`);
}

function skipBlanks(text: string, offset: number): number {
  for (let at = offset; ;) {
    const blank = matchAt(BLANK, text, at);
    if (blank !== undefined) at += blank.length;
    else if (text.startsWith('/*', at)) at = endOf('*/', text, at);
    else return at;
  }
}

/** The first token at or after `offset`. */
export function readToken(text: string, offset: number): Token {
  const start = skipBlanks(text, offset);
  if (start >= text.length) return { kind: 'end', value: '<EOF>', start, end: start };
  const word = matchAt(WORD, text, start);
  if (word !== undefined) return { kind: 'word', value: word.toUpperCase(), start, end: start + word.length };
  if (text[start] === "'" || text[start] === '"') {
    const end = endOfQuoted(text, start);
    const body = text.slice(start + 1, end - 1);
    if (text[start] === "'") return { kind: 'string', value: unescape(body), start, end };
    return { kind: 'quoted', value: body.replaceAll('""', '"'), start, end };
  }
  if (text.startsWith('$$', start)) {
    const end = endOf('$$', text, start);
    return { kind: 'string', value: text.slice(start + 2, end - 2), start, end };
  }
  const number = matchAt(NUMBER, text, start);
  if (number !== undefined) return { kind: 'number', value: number, start, end: start + number.length };
  const dollar = matchAt(DOLLAR, text, start);
  if (dollar !== undefined) {
    return { kind: 'dollar', value: dollar.slice(1).toUpperCase(), start, end: start + dollar.length };
  }
  const symbol = matchAt(SYMBOL, text, start) ?? '';
  return { kind: 'symbol', value: symbol, start, end: start + symbol.length };
}

/** Every token of the text; the last is of kind `end`. */
export function tokenize(text: string): Token[] {
  if (text.length > MAX_TEXT_LENGTH) throw unsupported('statements longer than 32 MB');
  const tokens: Token[] = [];
  for (let offset = 0; ;) {
    const token = readToken(text, offset);
    tokens.push(token);
    if (token.kind === 'end') return tokens;
    offset = token.end;
  }
}
