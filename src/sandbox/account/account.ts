import type { Assumptions, Interceptor, Login, Result, SandboxOptions } from '../api.js';
import { openEngine } from '../engine/engine.js';
import { ENGINE_SETTINGS, fromEngineError } from '../translate/index.js';
import { AccessControl, FIRST_USER } from './access/access-control.js';
import { ownedBy } from './access/ownership.js';
import { Catalog } from './catalog.js';
import type { SessionOptions } from './context.js';
import { installContextFunctions } from './context-functions.js';
import type { CoreAccount, Site } from './core.js';
import { installInformationSchema } from './information-schema.js';
import { memoize } from './memoize.js';
import { Procedures } from './procedures/procedure.js';
import { type AccountEvent, Registry } from './registry.js';
import type { Relation, Table } from './relation.js';
import { runStatement } from './run-statement.js';
import { SessionState } from './session.js';
import { parseStatement } from './statements/parse.js';
import { Storage } from './storage.js';
import type { Clock } from './time/units.js';
import { ViewCache } from './view-cache.js';

const RESULTS_KEPT = 2000;

export class AccountState implements CoreAccount {
  readonly assumptions: Assumptions;
  readonly clock: Clock;
  readonly registry = new Registry();
  readonly engine = openEngine(ENGINE_SETTINGS, fromEngineError);
  readonly storage = new Storage(this.engine, (table) => {
    this.counted.delete(table);
    table.lastChanged = table.lastAltered = this.clock.micros;
    this.registry.emit({ kind: 'changed', relation: table });
  });
  readonly viewCache = new ViewCache(this.engine, this.storage);
  readonly catalog: Catalog;
  readonly access: AccessControl;
  readonly procedures = new Procedures();
  readonly counters = { statements: 0, tableReads: new Map<string, number>() };
  readonly parse = memoize((sql) => parseStatement(sql, this.registry));
  interceptor: Interceptor | null = null;
  intercepting = false;
  private readonly results = new Map<string, Result>();
  private readonly counted = new WeakMap<Table, number>();
  private lastSession = 0;
  private lastQuery = 0;

  constructor(private readonly options: SandboxOptions) {
    this.assumptions = {
      noExpectationGivesNoRows: true,
      suspendedAreMeasured: true,
      nullMetricStaysNull: true,
      refArgumentsIsArray: true,
      subqueriesRunUnderOr: true,
      ...options.assumptions,
    };
    this.clock = { micros: (options.now ?? new Date()).getTime() * 1000 };
    this.catalog = new Catalog(this.storage, (event) => this.registry.emit(event), this.clock);
    this.registry.listeners.push((event) => {
      if (event.kind === 'schema dropped') this.procedures.removeIn(event);
      if (event.kind === 'schemas swapped') this.procedures.move(event.relocate);
    });
    this.access = new AccessControl(options.enforceGrants ?? false, this.catalog, this.clock);
    this.catalog.ensureDatabase(options.database, ownedBy('SYSADMIN'));
    this.catalog.ensureSchema(options.database, options.schema, ownedBy('SYSADMIN'));
    installContextFunctions(this.registry);
    installInformationSchema(this.registry);
  }

  logIn(login: Login = {}): SessionState {
    const { access } = this;
    const defaults = access.enforced ? { role: 'ACCOUNTADMIN' } : { role: 'SYSADMIN', warehouse: 'SANDBOX_WH' };
    const session = this.newSession({ user: FIRST_USER, ...defaults, ...this.options.login, ...login });
    access.checkAssigned(session.user, session.role);
    if (session.warehouse !== undefined) access.assume('WAREHOUSE', session.warehouse);
    return session;
  }

  newSession(options: SessionOptions = {}): SessionState {
    const { database, schema } = options.database === undefined ? this.options : options;
    return new SessionState(this, ++this.lastSession, { ...options, database, schema });
  }

  run(sql: string, site: Site): Result {
    return runStatement(sql, site);
  }

  rowCounts(tables: readonly Table[]): number[] {
    const stale = tables.filter((table) => !this.counted.has(table));
    for (const table of stale) {
      this.counted.set(table, Number(this.engine.run(`SELECT count(*) FROM ${this.storage.source(table)}`)[0]?.[0]));
    }
    return tables.map((table) => this.counted.get(table) ?? 0);
  }

  relationsReadBy(work: () => void): Relation[] {
    const { listeners } = this.registry;
    const read = new Set<Relation>();
    const listener = (event: AccountEvent): void => {
      if (event.kind === 'read') read.add(event.relation);
    };
    listeners.push(listener);
    try {
      work();
    } finally {
      listeners.splice(listeners.indexOf(listener), 1);
    }
    return [...read];
  }

  newQueryId(): string {
    return `01c00000-0000-0000-0000-${(++this.lastQuery).toString(16).padStart(12, '0')}`;
  }

  result(queryId: string): Result | undefined {
    return this.results.get(queryId);
  }

  keep(result: Result): void {
    this.results.set(result.queryId, result);
    for (const oldest of this.results.keys()) {
      if (this.results.size <= RESULTS_KEPT) break;
      this.results.delete(oldest);
    }
  }
}
