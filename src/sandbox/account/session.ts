import type { Bind, Result, Value } from '../api.js';
import { bindValue } from '../translate/index.js';
import type { AccountState } from './account.js';
import type { Session, SessionOptions, TypedValue } from './context.js';
import { Execution } from './execution.js';
import { Frame } from './frame.js';
import { DEFAULT_PARAMETERS } from './parameters.js';
import { runStatement } from './run-statement.js';

export class SessionState implements Session {
  database: string | undefined;
  schema: string | undefined;
  role = 'SYSADMIN';
  warehouse: string | undefined = 'SANDBOX_WH';
  readonly parameters: Map<string, Value>;
  readonly variables = new Map<string, TypedValue>();
  readonly queryIds: string[] = [];
  private readonly frame: Frame;

  constructor(
    readonly account: AccountState,
    readonly id: number,
    options: SessionOptions,
  ) {
    this.database = options.database;
    this.schema = options.schema;
    this.parameters = new Map(Object.entries({ ...DEFAULT_PARAMETERS, ...options.parameters }));
    this.frame = new Frame(this, options.depth ?? 0);
  }

  get timeZone(): string {
    return this.parameters.get('TIMEZONE') as string;
  }

  execute(sql: string, binds: readonly Bind[] = []): Result {
    return runStatement(sql, { frame: this.frame, depth: this.frame.depth, binds: binds.map(bindValue) });
  }

  context(): Execution {
    return new Execution({ frame: this.frame, depth: this.frame.depth, binds: [] }, this.account.newQueryId());
  }

  close(): void {
    this.frame.abandon();
    const { catalog } = this.account;
    for (const each of catalog.relations(this.id)) {
      if (each.kind === 'table' && each.session === this.id) catalog.drop(each);
    }
  }
}
