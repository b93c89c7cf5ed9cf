// Shared with the procedures, so this file keeps to ES2017.

/** Each way to read today's date or the present instant. */
export const CLOCK =
  /\b(?:CURRENT_DATE|(?:CURRENT_|LOCAL|SYS)TIMESTAMP|(?:SYS|GET)DATE(?=\s*\())\b(?:\s*\([\s\d]*\))?/i;
