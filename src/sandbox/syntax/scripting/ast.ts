import type { Expr } from '../ast.js';
import type { SqlType } from '../types.js';

/** What follows `:=`. In parentheses it is a statement if a RESULTSET receives it, so it stays text until then. */
export type Initializer = Readonly<{ kind: 'expression'; value: Expr } | { kind: 'statement'; sql: string }>;

export type Declaration = { readonly name: string } & Readonly<
  | { kind: 'variable'; type?: SqlType; value?: Expr }
  | { kind: 'resultset'; sql?: string }
  | { kind: 'cursor'; source: CursorSource }
  | { kind: 'exception'; code: number; message: string }
>;

export type CursorSource = Readonly<{ kind: 'query'; sql: string } | { kind: 'resultset'; name: string }>;

export interface Handler {
  /** Names of exceptions, STATEMENT_ERROR, EXPRESSION_ERROR or OTHER. */
  readonly catches: readonly string[];
  readonly body: readonly Step[];
}

export interface Block {
  readonly kind: 'block';
  readonly declarations: readonly Step[];
  readonly body: readonly Step[];
  readonly handlers: readonly Handler[];
}

export type LoopHead = Readonly<
  | { kind: 'count'; name: string; reverse: boolean; from: Expr; to: Expr }
  | { kind: 'rows'; name: string; source: string }
  | { kind: 'while' | 'until'; condition: Expr }
  | { kind: 'forever' }
>;

export interface Loop {
  readonly kind: 'loop';
  readonly head: LoopHead;
  readonly body: readonly Step[];
  readonly label?: string;
}

export type Action =
  | Block
  | Loop
  | Readonly<
      | { kind: 'declare'; declaration: Declaration }
      | { kind: 'assign'; name: string; initializer: Initializer }
      | { kind: 'if'; branches: readonly { condition: Expr; body: readonly Step[] }[]; otherwise: readonly Step[] }
      | { kind: 'break' | 'continue'; label?: string }
      | { kind: 'open'; name: string; using: readonly Expr[] }
      | { kind: 'fetch'; name: string; into: readonly string[] }
      | { kind: 'close' | 'return table'; name: string }
      | { kind: 'raise'; name?: string }
      | { kind: 'return'; value: Expr }
      | { kind: 'sql'; sql: string }
      | { kind: 'null' }
    >;

/** An action, with the offset in the source at which it starts. */
export type Step = Action & { readonly offset: number };
