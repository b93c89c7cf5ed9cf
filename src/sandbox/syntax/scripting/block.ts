import type { Expr } from '../ast.js';
import type { Cursor } from '../cursor.js';
import { unsupported } from '../errors.js';
import { parseExpression } from '../expression.js';
import type { Action, Block, Handler, Loop, LoopHead, Step } from './ast.js';
import { parseDeclaration, parseInitializer, refuseAsync, takeSql } from './declarations.js';

const CLOSERS = new Set(['END', 'EXCEPTION', 'WHEN', 'ELSE', 'ELSEIF', 'UNTIL']);

const ACTIONS: Readonly<Record<string, (cursor: Cursor) => Action>> = {
  LET: (cursor) => ({ kind: 'declare', declaration: parseDeclaration(cursor, 'LET') }),
  IF: parseIf,
  CASE: parseCase,
  FOR: (cursor) => parseLoopBody(cursor, parseForHead(cursor), 'FOR'),
  WHILE: (cursor) =>
    parseLoopBody(cursor, { kind: 'while', condition: cursor.parenthesized(parseExpression) }, 'WHILE'),
  LOOP: (cursor) => endLoop(cursor, parseSteps(cursor), { kind: 'forever' }, 'LOOP'),
  REPEAT: parseRepeat,
  BREAK: (cursor) => ({ kind: 'break', label: optionalName(cursor) }),
  EXIT: (cursor) => ({ kind: 'break', label: optionalName(cursor) }),
  CONTINUE: (cursor) => ({ kind: 'continue', label: optionalName(cursor) }),
  ITERATE: (cursor) => ({ kind: 'continue', label: optionalName(cursor) }),
  OPEN: (cursor) => ({ kind: 'open', name: cursor.identifier(), using: parseUsing(cursor) }),
  FETCH: parseFetch,
  CLOSE: (cursor) => ({ kind: 'close', name: cursor.identifier() }),
  RAISE: (cursor) => ({ kind: 'raise', name: optionalName(cursor) }),
  RETURN: parseReturn,
  NULL: () => ({ kind: 'null' }),
};

export function atBlock(cursor: Cursor): boolean {
  if (cursor.at('DECLARE')) return true;
  return (
    cursor.at('BEGIN') &&
    cursor.peek(1).kind !== 'end' &&
    ![';', 'TRANSACTION', 'WORK', 'NAME'].includes(cursor.keyword(1))
  );
}

export function parseBlock(cursor: Cursor): Block {
  const declarations: Step[] = [];
  if (cursor.accept('DECLARE')) {
    while (!cursor.at('BEGIN')) {
      declarations.push({
        offset: cursor.peek().start,
        kind: 'declare',
        declaration: parseDeclaration(cursor, 'DECLARE'),
      });
      cursor.expect(';');
    }
  }
  cursor.expect('BEGIN');
  const body = parseSteps(cursor);
  const handlers: Handler[] = [];
  if (cursor.accept('EXCEPTION')) {
    do handlers.push(parseHandler(cursor));
    while (cursor.at('WHEN'));
  }
  cursor.expect('END');
  return { kind: 'block', declarations, body, handlers };
}

export function parseUsing(cursor: Cursor): Expr[] {
  if (!cursor.accept('USING')) return [];
  return cursor.parenthesized(() => cursor.list((): Expr => ({ kind: 'column', parts: [cursor.identifier()] })));
}

function parseHandler(cursor: Cursor): Handler {
  cursor.expect('WHEN');
  const catches = [cursor.identifier()];
  while (cursor.accept('OR')) catches.push(cursor.identifier());
  if (cursor.at('CONTINUE')) throw unsupported('CONTINUE handlers');
  cursor.accept('EXIT');
  cursor.expect('THEN');
  return { catches, body: parseSteps(cursor) };
}

/** One or more: Snowflake has no empty branch. */
function parseSteps(cursor: Cursor): Step[] {
  if (CLOSERS.has(cursor.keyword())) throw cursor.unexpected();
  const steps: Step[] = [];
  while (!CLOSERS.has(cursor.keyword())) {
    steps.push({ offset: cursor.peek().start, ...cursor.nested(() => parseAction(cursor)) });
    cursor.expect(';');
  }
  return steps;
}

function parseAction(cursor: Cursor): Action {
  if (cursor.keyword(1) === ':=') {
    const name = cursor.identifier();
    cursor.next();
    return { kind: 'assign', name, initializer: parseInitializer(cursor) };
  }
  if (atBlock(cursor)) return parseBlock(cursor);
  refuseAsync(cursor);
  const parse = ACTIONS[cursor.keyword()];
  if (!parse) return { kind: 'sql', sql: takeSql(cursor) };
  cursor.next();
  return parse(cursor);
}

function parseIf(cursor: Cursor): Action {
  const branches = [];
  do branches.push(parseBranch(cursor, cursor.parenthesized(parseExpression)));
  while (cursor.accept('ELSEIF'));
  const otherwise = cursor.accept('ELSE') ? parseSteps(cursor) : [];
  cursor.expect('END', 'IF');
  return { kind: 'if', branches, otherwise };
}

function parseCase(cursor: Cursor): Action {
  const left = cursor.at('WHEN') ? undefined : parseExpression(cursor);
  const branches = [];
  do {
    cursor.expect('WHEN');
    const right = parseExpression(cursor);
    branches.push(parseBranch(cursor, left ? { kind: 'binary', operator: '=', left, right } : right));
  } while (cursor.at('WHEN'));
  const otherwise = cursor.accept('ELSE') ? parseSteps(cursor) : [];
  cursor.expect('END');
  cursor.accept('CASE');
  return { kind: 'if', branches, otherwise };
}

function parseBranch(cursor: Cursor, condition: Expr): { condition: Expr; body: Step[] } {
  cursor.expect('THEN');
  return { condition, body: parseSteps(cursor) };
}

function parseForHead(cursor: Cursor): LoopHead {
  const name = cursor.identifier();
  cursor.expect('IN');
  if (cursor.keyword(1) === 'DO') return { kind: 'rows', name, source: cursor.identifier() };
  const reverse = cursor.accept('REVERSE');
  const from = parseExpression(cursor);
  cursor.expect('TO');
  return { kind: 'count', name, reverse, from, to: parseExpression(cursor) };
}

function parseLoopBody(cursor: Cursor, head: LoopHead, noun: string): Loop {
  const closer = cursor.accept('LOOP') ? 'LOOP' : noun;
  if (closer === noun) cursor.expect('DO');
  return endLoop(cursor, parseSteps(cursor), head, closer);
}

function parseRepeat(cursor: Cursor): Loop {
  const body = parseSteps(cursor);
  cursor.expect('UNTIL');
  return endLoop(cursor, body, { kind: 'until', condition: cursor.parenthesized(parseExpression) }, 'REPEAT');
}

function endLoop(cursor: Cursor, body: Step[], head: LoopHead, closer: string): Loop {
  cursor.expect('END', closer);
  return { kind: 'loop', head, body, label: optionalName(cursor) };
}

function parseFetch(cursor: Cursor): Action {
  const name = cursor.identifier();
  cursor.expect('INTO');
  return { kind: 'fetch', name, into: cursor.list(() => cursor.identifier()) };
}

function parseReturn(cursor: Cursor): Action {
  if (!cursor.accept('TABLE', '('))
    return { kind: 'return', value: cursor.at(';') ? { kind: 'null' } : parseExpression(cursor) };
  const name = cursor.accept('RESULTSET_FROM_CURSOR')
    ? cursor.parenthesized(() => cursor.identifier())
    : cursor.identifier();
  cursor.expect(')');
  return { kind: 'return table', name };
}

function optionalName(cursor: Cursor): string | undefined {
  return cursor.at(';') ? undefined : cursor.identifier();
}
