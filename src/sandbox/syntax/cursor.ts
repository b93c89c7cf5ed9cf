import { compilationError, type SnowflakeError, syntaxError, unsupported } from './errors.js';
import { RESERVED } from './keywords.js';
import { type Token, tokenize } from './lexer.js';

const MAX_NESTING = 200;
const MAX_NAME_LENGTH = 255;

/** A position in a statement's tokens. Keywords and symbols are given in upper case, one argument each. */
export class Cursor {
  /** Index of the next token; assign an earlier value to go back. */
  position = 0;
  private readonly tokens: readonly Token[];
  private depth = 0;
  private placeholders = 0;

  constructor(readonly text: string) {
    this.tokens = tokenize(text);
  }

  peek(ahead: number = 0): Token {
    const end = this.text.length;
    return this.tokens[this.position + ahead] ?? { kind: 'end', value: '<EOF>', start: end, end };
  }

  next(): Token {
    const token = this.peek();
    if (token.kind !== 'end') this.position++;
    return token;
  }

  /** The keyword or symbol `ahead` tokens on, or '' if that token is neither. */
  keyword(ahead: number = 0): string {
    const token = this.peek(ahead);
    return token.kind === 'word' || token.kind === 'symbol' ? token.value : '';
  }

  at(...sequence: readonly string[]): boolean {
    return sequence.every((value, ahead) => this.keyword(ahead) === value);
  }

  accept(...sequence: readonly string[]): boolean {
    if (!this.at(...sequence)) return false;
    this.position += sequence.length;
    return true;
  }

  /** Takes whichever of the choices comes next. */
  acceptOneOf<T extends string>(...choices: readonly T[]): T | undefined {
    return choices.find((choice) => this.accept(choice));
  }

  expect(...sequence: readonly string[]): void {
    for (const value of sequence) if (!this.accept(value)) throw this.unexpected();
  }

  atEnd(): boolean {
    return this.peek().kind === 'end';
  }

  /** Allows a closing semicolon. */
  expectEnd(): void {
    this.accept(';');
    if (!this.atEnd()) throw this.unexpected();
  }

  unexpected(): SnowflakeError {
    const token = this.peek();
    const shown = token.kind === 'end' ? token.value : this.text.slice(token.start, token.end).slice(0, 100);
    return syntaxError(this.text, token.start, `unexpected '${shown}'`);
  }

  atIdentifier(ahead: number = 0): boolean {
    const token = this.peek(ahead);
    return token.kind === 'quoted' || (token.kind === 'word' && !RESERVED.has(token.value));
  }

  /** One name, exactly as Snowflake would store it. */
  identifier(): string {
    if (!this.atIdentifier()) throw this.unexpected();
    const { value } = this.next();
    if (value.length > MAX_NAME_LENGTH && [...value].length > MAX_NAME_LENGTH) {
      throw compilationError('001003', '42000', `Object name '${value}' exceeds maximum length limit of 255.`);
    }
    return value;
  }

  /** A dotted name. The schema left out of `DB..T` is PUBLIC. */
  qualifiedName(): string[] {
    const parts = [this.identifier()];
    while (this.accept('.')) parts.push(parts.length === 1 && this.at('.') ? 'PUBLIC' : this.identifier());
    return parts;
  }

  string(): string {
    if (this.peek().kind !== 'string') throw this.unexpected();
    return this.next().value;
  }

  integer(): number {
    if (this.peek().kind !== 'number' || !/^\d+$/.test(this.peek().value)) throw this.unexpected();
    return Number(this.next().value);
  }

  /** One or more items with commas between. */
  list<T>(item: (cursor: Cursor) => T): T[] {
    const items = [item(this)];
    while (this.accept(',')) items.push(item(this));
    return items;
  }

  parenthesized<T>(inner: (cursor: Cursor) => T): T {
    this.expect('(');
    const result = inner(this);
    this.expect(')');
    return result;
  }

  /** The source text from the token at index `position` to the last one taken. */
  textSince(position: number): string {
    return this.text.slice(this.peek(position - this.position).start, this.peek(-1).end);
  }

  /** Wraps each recursive rule, so that runaway nesting is refused before the stack overflows. */
  nested<T>(rule: () => T): T {
    if (this.depth >= MAX_NESTING) throw unsupported(`SQL nested more than ${MAX_NESTING} levels deep`);
    this.depth++;
    try {
      return rule();
    } finally {
      this.depth--;
    }
  }

  /** The number of the `?` just taken, from 1. */
  nextPlaceholder(): number {
    return ++this.placeholders;
  }

  /** Numbers `?` from 1 again, for each statement of a block. */
  restartPlaceholders(): void {
    this.placeholders = 0;
  }
}

/** Parses the whole of `text` with one rule. */
export function parseAll<T>(text: string, rule: (cursor: Cursor) => T): T {
  const cursor = new Cursor(text);
  const result = rule(cursor);
  cursor.expectEnd();
  return result;
}
