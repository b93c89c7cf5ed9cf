import { compilationError } from '../../syntax/errors.js';
import type { CursorSource } from '../../syntax/scripting/ast.js';
import type { Outcome, TypedValue } from '../context.js';
import { invalidIdentifier } from '../failures.js';

export type Slot =
  | { readonly kind: 'variable'; value: TypedValue }
  | { readonly kind: 'record'; readonly fields: ReadonlyMap<string, TypedValue> }
  | { readonly kind: 'resultset'; result?: Outcome }
  | { readonly kind: 'cursor'; readonly source: CursorSource; open?: { readonly result: Outcome; next: number } }
  | { readonly kind: 'exception'; readonly code: number; readonly message: string };

/** The names declared in one block, branch or turn of a loop. */
export class Scope {
  private readonly slots = new Map<string, Slot>();

  constructor(private readonly parent?: Scope) {}

  declare(name: string, slot: Slot): void {
    if (this.slots.has(name)) throw compilationError('092227', 'P0000', `Variable with name '${name}' declared twice.`);
    this.slots.set(name, slot);
  }

  /** Declares or overwrites a variable that the interpreter keeps, such as SQLCODE. */
  provide(name: string, value: TypedValue): void {
    this.slots.set(name, { kind: 'variable', value });
  }

  find(name: string): Slot | undefined {
    return this.slots.get(name) ?? this.parent?.find(name);
  }

  require<K extends Slot['kind']>(name: string, ...kinds: readonly K[]): Extract<Slot, { kind: K }> {
    const slot = this.find(name);
    if (!slot || !kinds.includes(slot.kind as K)) throw invalidIdentifier(name);
    return slot as Extract<Slot, { kind: K }>;
  }

  /** A variable, or `record.field`. */
  value([name = '', field]: readonly string[]): TypedValue | undefined {
    const slot = this.find(name);
    if (field === undefined) return slot?.kind === 'variable' ? slot.value : undefined;
    return slot?.kind === 'record' ? slot.fields.get(field) : undefined;
  }
}
