import { unsupported } from '../../syntax/errors.js';
import { type CreateHeader, parseTargetHeader } from '../../syntax/objects/header.js';
import type { Context } from '../context.js';
import { alreadyExists, doesNotExist } from '../failures.js';
import type { Parser, Statement } from '../registry.js';
import { skipped } from '../statements/statement.js';
import { createdStatus, ddl, droppedStatus } from './store.js';

/** The objects of one kind that belong to the account and to no schema. */
export class AccountObjects<T> {
  readonly byName = new Map<string, T>();

  constructor(
    /** As messages spell it: `Integration`. */
    private readonly kind: string,
    private readonly release?: (name: string) => void,
  ) {}

  require(name: string): T {
    const object = this.byName.get(name);
    if (object === undefined) throw doesNotExist(this.kind, name);
    return object;
  }

  /** Returns the statement's status. */
  create(context: Context, header: CreateHeader, make: (name: string) => T): string {
    const name = context.partsOf(header.name).join('.');
    if (header.existing === 'alter') throw unsupported(`CREATE OR ALTER ${this.kind.toUpperCase()}`);
    if (this.byName.has(name) && header.existing === 'refuse') throw alreadyExists(name);
    if (this.byName.has(name) && header.existing === 'keep') return skipped(name);
    const object = make(name);
    this.release?.(name);
    this.byName.set(name, object);
    return createdStatus(this.kind, name);
  }

  dropParser(words: string): Parser<Statement> {
    return (cursor) => {
      const header = parseTargetHeader(cursor, words);
      if (!header) return undefined;
      return ddl((context) => {
        const name = context.partsOf(header.name).join('.');
        if (!header.ifExists) this.require(name);
        this.release?.(name);
        return droppedStatus(name, this.byName.delete(name));
      });
    };
  }
}
