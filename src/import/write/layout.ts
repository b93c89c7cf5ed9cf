// TypeScript text, laid out much as Prettier would.

export const WIDTH = 120;

/** Finished text, or a bracketed list that breaks where it does not fit. */
export type Code = string | { readonly open: string; readonly items: readonly Code[]; readonly close: string };

export function stringLiteral(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\(.)/g, (escape, character) => (character === '"' ? '"' : escape))
    // Nothing that a reviewer cannot see.
    .replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
}

export function isIdentifier(text: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(text);
}

export function propertyKey(key: string): string {
  if (key === '__proto__') return "['__proto__']";
  return isIdentifier(key) ? key : stringLiteral(key);
}

export function prefixed(prefix: string, code: Code): Code {
  return typeof code === 'string' ? prefix + code : { ...code, open: prefix + code.open };
}

export function flat(code: Code): string {
  if (typeof code === 'string') return code;
  const pad = code.close === '}' && code.items.length > 0 ? ' ' : '';
  return code.open + pad + code.items.map(flat).join(', ') + pad + code.close;
}

export function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

export function layOut(code: Code, width: number): string {
  const line = flat(code);
  if (typeof code === 'string' || code.items.length === 0 || (line.length < width && !line.includes('\n'))) return line;
  const last = code.items.at(-1);
  if (code.close === ')' && typeof last === 'object') {
    const head = code.open + code.items.slice(0, -1).reduce<string>((text, item) => `${text}${flat(item)}, `, '');
    if (head.length < width - 1 && !head.includes('\n')) return `${layOut(prefixed(head, last), width - 1)})`;
  }
  if (code.close === ')' && code.items.length === 1 && line.includes('\n')) return line;
  return [code.open, ...code.items.map((item) => indented(`${layOut(item, width - 2)},`)), code.close].join('\n');
}

/** Any text as `//` lines. */
export function commentLines(text: string, width: number): string[] {
  const words = text.split(/[\s\p{Cc}\p{Cf}]+/u).filter(Boolean);
  const result: string[] = [];
  for (const each of words) {
    // At the start of a comment, TypeScript would obey it.
    const safe = each.replace(/^\/*@(?=ts-|jsx)/i, '');
    const last = result.at(-1);
    if (last !== undefined && last.length + safe.length < width) result[result.length - 1] = `${last} ${safe}`;
    else result.push(`// ${safe}`);
  }
  return result;
}
