import { printParseErrorCode, visit } from 'jsonc-parser';
import { type Content, Item, Unusable } from './item.js';
import { MAX_DEPTH } from './limits.js';
import { narrowInteger } from './yaml.js';

/** Most of a manifest, and of no use here. */
const UNREAD = new Set(['macros', 'docs', 'parent_map', 'child_map', 'compiled_code', 'checksum', 'stats']);

/** JSON with its lines. Comments and trailing commas are allowed. */
export function parseJson(text: string): Item {
  const top: Item[] = [];
  const open: (Item[] | Map<string, Item>)[] = [top];
  let key = '';

  function add(content: Content, line: number): void {
    const parent = open.at(-1);
    if (parent instanceof Map) parent.set(key, new Item(content, key, line + 1));
    else parent?.push(new Item(content, parent === top ? 'the file' : 'this entry', line + 1));
  }

  function begin(content: Item[] | Map<string, Item>, line: number): void {
    if (open.length > MAX_DEPTH) throw new Unusable(`This is nested more than ${MAX_DEPTH} deep.`, line + 1);
    if (!(UNREAD.has(key) && open.at(-1) instanceof Map)) add(content, line);
    open.push(content);
  }

  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => begin(new Map(), line),
      onArrayBegin: (_offset, _length, line) => begin([], line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (name) => void (key = name),
      onLiteralValue(value: Content, offset, length, line) {
        const digits = typeof value === 'number' && length > 15 ? text.slice(offset, offset + length) : '';
        add(/^-?\d+$/.test(digits) ? narrowInteger(BigInt(digits)) : value, line);
      },
      onError(code, _offset, _length, line) {
        const cause = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
        throw new Unusable(`This is not valid JSON: ${cause.toLowerCase()}.`, line + 1);
      },
    },
    { allowTrailingComma: true },
  );
  return top[0] ?? new Item(null, 'the file', 1);
}
