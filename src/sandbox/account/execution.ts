import type { Bind, Result } from '../api.js';
import type { TextRows } from '../engine/bridge.js';
import type { Expr, ObjectName, Query } from '../syntax/ast.js';
import { compilationError, SnowflakeError } from '../syntax/errors.js';
import type { SqlType } from '../syntax/types.js';
import * as translate from '../translate/index.js';
import type { Rights } from './access/rights.js';
import type { InternalOptions, Namespace, Outcome, TypedValue } from './context.js';
import type { CoreAccount, CoreSession, Execution, Site } from './core.js';
import { factorsOf, productOf } from './cross-join.js';
import { environmentOf } from './environment.js';
import { Frame } from './frame.js';
import { queryOf } from './parsed.js';
import { quoteName, type FullName, type Relation, type Table, type View } from './relation.js';
import { status } from './rows.js';
import { translated } from './translations.js';

export class ExecutionState implements Execution {
  readonly session: CoreSession;
  readonly account: CoreAccount;
  readonly environment: translate.Environment;
  writing = false;
  readsRows = false;
  readonly tablesRead: Table[] = [];
  private readonly commitActions: (() => void)[] = [];

  constructor(
    readonly site: Site,
    readonly queryId: string,
  ) {
    this.session = site.frame.session;
    this.account = this.session.account;
    this.environment = environmentOf(this);
  }

  get namespace(): Namespace {
    return this.site.internal?.namespace ?? this.site.frame.owner ?? this.session;
  }

  get rights(): Rights {
    const { owner } = this.site.frame;
    return owner ? this.account.access.rightsOf(owner.role) : this.session.rights;
  }

  get transactionId(): number | undefined {
    return this.site.frame.transaction?.id;
  }

  execute(sql: string, binds: readonly Bind[] = []): Result {
    const { frame, depth } = this.site;
    return this.account.run(sql, { frame, depth: depth + 1, binds: binds.map(translate.bindValue) });
  }

  internal(sql: string, options: InternalOptions = {}): Outcome {
    const { depth, frame } = this.site;
    const binds = (options.binds ?? []).map(translate.bindValue);
    const site = { frame: new Frame(this.session, depth, undefined, frame.owner), depth, binds, internal: options };
    const execution = new ExecutionState(site, this.queryId);
    const outcome = this.account.parse(sql).run(execution);
    execution.succeed();
    return typeof outcome === 'object' ? outcome : status();
  }

  query(query: Query): Outcome {
    const factors = factorsOf(query)?.map((factor) => translated(factor, this.environment));
    if (!factors) return this.fetch(translated(query, this.environment));
    const results = this.account.engine.runApart(factors.map(translate.fetchSql));
    return productOf(factors.map((factor, index) => this.decoded(factor, results[index] ?? [])));
  }

  fetch(query: translate.TranslatedQuery): Outcome {
    const texts = this.account.engine.read(query.sql, (sql) => translate.fetchSql({ ...query, sql }));
    return this.decoded(query, texts);
  }

  private decoded({ columns }: translate.TranslatedQuery, texts: TextRows): Outcome {
    const { timeZone } = this.session;
    const rows = texts.map((row) =>
      columns.map(({ type }, index) => translate.decodeValue(row[index] ?? null, type, timeZone)),
    );
    return { columns, rows };
  }

  evaluate(expression: Expr, options: { as?: SqlType; variables?: translate.Variables } = {}): TypedValue {
    const { as, variables = this.site.variables } = options;
    const constant = translate.constantValue(expression, this.environment, variables);
    if (constant && fits(constant, as)) return { value: constant.value, type: as ?? constant.type };
    const { columns, rows } = this.fetch(
      translate.translateExpression(expression, this.environment, { as, variables }),
    );
    return { value: rows[0]?.[0] ?? null, type: as ?? columns[0]?.type ?? { kind: 'null' } };
  }

  convert(value: TypedValue, type: SqlType): TypedValue {
    return this.evaluate({ kind: 'column', parts: ['VALUE'] }, { as: type, variables: () => value });
  }

  partsOf(name: ObjectName): readonly string[] {
    return translate.resolveName(name, this.environment);
  }

  resolve(name: ObjectName): FullName {
    return this.qualify(this.partsOf(name));
  }

  qualify(parts: readonly string[], namespace: Namespace = this.namespace): FullName {
    const [name, schema = namespace.schema, database = namespace.database, extra] = parts.toReversed();
    if (name === undefined || extra !== undefined) {
      throw compilationError('001003', '42000', `Invalid object name '${parts.join('.')}'.`);
    }
    if (database === undefined) throw noCurrent('090105', 'database');
    if (schema === undefined) throw noCurrent('090106', 'schema');
    return { database, schema, name };
  }

  find(name: FullName): Relation | undefined {
    const relation = this.account.catalog.find(name, this.session.id);
    return relation && (relation.hidden || this.rights.may(relation)) ? relation : undefined;
  }

  tablesUnder(view: View): Table[] {
    const probe = new ExecutionState(this.site, this.queryId);
    translate.translateQuery(queryOf(`SELECT 1 FROM ${quoteName(view.name)}`), probe.environment);
    return [...new Set(probe.tablesRead)];
  }

  onCommit(action: () => void): void {
    this.commitActions.push(action);
  }

  /** Hands what waits for a commit to the open transaction, or runs it if there is none. */
  succeed(): void {
    const { transaction } = this.site.frame;
    if (transaction) transaction.onCommit.push(...this.commitActions);
    else for (const action of this.commitActions) action();
  }
}

/** Whether the value needs no conversion, which saves a trip to the engine. */
function fits({ value, type }: TypedValue, wanted: SqlType | undefined): boolean {
  if (!wanted || value === null) return true;
  if (wanted.kind === 'text') return type.kind === 'text' && typeof value === 'string' && value.length <= wanted.length;
  if (wanted.kind !== 'number') return wanted.kind === type.kind;
  const whole = type.kind === 'number' && typeof value === 'number' && Number.isSafeInteger(value);
  return whole && Math.abs(value) < 10 ** (wanted.precision - wanted.scale);
}

function noCurrent(code: string, what: string): SnowflakeError {
  const advice = `Call 'USE ${what.toUpperCase()}', or use a qualified name.`;
  return new SnowflakeError(code, '22000', `This session does not have a current ${what}. ${advice}`);
}
