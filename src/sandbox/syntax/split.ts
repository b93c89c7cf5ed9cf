import { SnowflakeError } from './errors.js';
import { readToken, type Token } from './lexer.js';

export interface ScriptStatement {
  /** Without the comments before it and the semicolon after it. */
  readonly sql: string;
  readonly line: number;
}

const NOT_A_BLOCK = new Set([';', ',', ')', '<EOF>', 'TRANSACTION', 'WORK', 'NAME', 'FROM']);
const BEFORE_A_BLOCK = new Set(['', ';', 'AS', 'THEN', 'ELSE', 'DO', 'BEGIN', 'LOOP', 'REPEAT']);
const OTHER_ENDS = new Set(['IF', 'FOR', 'WHILE', 'LOOP', 'REPEAT']);

/** Cuts a script at its semicolons, keeping Scripting blocks whole. An unclosed quote takes the rest of the text. */
export function splitStatements(text: string): ScriptStatement[] {
  const statements: ScriptStatement[] = [];
  let line = 1;
  let counted = 0;
  for (let offset = 0; offset < text.length;) {
    const { start, end, next } = readStatement(text, offset);
    line += text.slice(counted, start).split('\n').length - 1;
    counted = start;
    if (end > start) statements.push({ sql: text.slice(start, end), line });
    offset = next;
  }
  return statements;
}

function readStatement(text: string, offset: number): { start: number; end: number; next: number } {
  let start = text.length - text.slice(offset).trimStart().length;
  try {
    let token = readToken(text, offset);
    let end = (start = token.start);
    let previous = '';
    let depth = 0;
    let declaring = false;
    while (token.kind !== 'end' && (keyword(token) !== ';' || depth > 0 || declaring)) {
      const following = readToken(text, token.end);
      const word = keyword(token);
      const opens = BEFORE_A_BLOCK.has(previous) && !NOT_A_BLOCK.has(keyword(following));
      if (word === 'DECLARE' && opens) declaring = true;
      else if (word === 'BEGIN' && opens) [depth, declaring] = [depth + 1, false];
      else if (depth > 0 && word === 'CASE' && previous !== 'END') depth++;
      else if (depth > 0 && word === 'END' && !OTHER_ENDS.has(keyword(following))) depth--;
      [previous, end, token] = [word, token.end, following];
    }
    return { start, end, next: token.end };
  } catch (error) {
    if (error instanceof SnowflakeError) return { start, end: text.length, next: text.length };
    throw error;
  }
}

function keyword(token: Token): string {
  return token.kind === 'word' || token.kind === 'symbol' || token.kind === 'end' ? token.value : '?';
}
