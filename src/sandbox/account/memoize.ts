const MAX_CHARACTERS = 16_000_000;

/** Remembers results by text, and starts afresh once it holds too much. */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, { readonly result: T }>();
  let characters = 0;
  return (text) => {
    const found = known.get(text);
    if (found) return found.result;
    const result = compute(text);
    characters += text.length;
    if (characters > MAX_CHARACTERS) {
      known.clear();
      characters = text.length;
    }
    known.set(text, { result });
    return result;
  };
}
