import type { Cursor } from '../cursor.js';

/** Parses with `rule`, and keeps the text that it read. */
export function textOf(cursor: Cursor, rule: (cursor: Cursor) => unknown): string {
  const start = cursor.position;
  rule(cursor);
  return cursor.textSince(start);
}

/** The rest of the statement, which may not be empty. */
export function remainingText(cursor: Cursor): string {
  if (cursor.atEnd()) throw cursor.unexpected();
  return textOf(cursor, () => {
    while (!cursor.atEnd()) cursor.next();
  });
}

/** What stands between the next parenthesis and its partner, which may not be empty. */
export function enclosedText(cursor: Cursor): string {
  return cursor.parenthesized(() =>
    textOf(cursor, () => {
      if (cursor.at(')')) throw cursor.unexpected();
      for (let depth = 0; depth > 0 || !cursor.at(')'); cursor.next()) {
        if (cursor.atEnd()) throw cursor.unexpected();
        if (cursor.at('(')) depth++;
        if (cursor.at(')')) depth--;
      }
    }),
  );
}
