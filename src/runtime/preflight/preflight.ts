import type { Home, Settings } from '../../shared/contract/stored.js';
import {
  homeGrants,
  lesserRoles,
  readingGrants,
  runningGrants,
  visitorGrants,
  webhooksOf,
  type Grant,
  type Usage,
} from '../../shared/sql/grants.js';
import { canonicalName, nameParts, parseName } from '../../shared/sql/names.js';
import { scalar } from '../db/execute.js';
import { readParts } from '../db/read-parts.js';
import { EVERY_TABLE } from '../db/scope.js';
import { distinct, flatMapped, uniqueBy } from '../lists.js';
import { pipelinesPart, type PipelineRow } from '../pipeline/stored.js';
import { callEngine } from '../engine.js';
import type { Finding } from './finding.js';
import { integrationFindings, type Integration } from './integrations.js';
import { grantKey, missingGrants, missingProcedures, readPrivileges } from './privileges.js';
import { policyFindings, readKinds, unseenTable } from './relations.js';
import { readGrantable } from './shared-databases.js';
import { trackingFindings } from './tracking.js';
import { idleFindings } from './warehouses.js';
import { shownRows } from '../db/shown.js';
import { ruleRowsPart } from '../state/rules.js';
import { settingsPart, tablesPart, type TableRow } from '../state/tables.js';

/** The exact name of the role that `options` names, or else of the one that scheduled runs use. */
function roleToCheck(home: Home, options: unknown): string {
  if (options === undefined || options === null || JSON.stringify(options) === '{}') {
    const tasks = shownRows(`SHOW TASKS LIKE 'DQ_WATCHDOG' IN SCHEMA ${home.schema}`);
    return tasks[0]?.owner ?? String(scalar('SELECT CURRENT_ROLE()'));
  }
  const { role } = options as { role?: unknown };
  const parts = typeof role === 'string' && Object.keys(options).length === 1 ? parseName(role) : undefined;
  if (parts?.length !== 1) throw new Error(`PREFLIGHT takes one option, as in PARSE_JSON('{"role": "MY_ROLE"}').`);
  return String(parts[0]);
}

function wantedIntegrations(settings: Settings, owned: readonly (TableRow | PipelineRow)[]): Integration[] {
  if (settings.notify === 'none') return [];
  const stewards = flatMapped(owned, ({ spec }) => spec.stewards).concat(settings.stewards, settings.operator);
  const { emailIntegration } = settings;
  const email: Integration[] = emailIntegration === undefined ? [] : [{ kind: 'email', integration: emailIntegration }];
  return email.concat(webhooksOf(stewards));
}

/** Only an administrator can read another role's grants, and for anyone else this finds nothing. */
function lesserFindings(role: string, usage: Usage): Finding[] {
  const privileges = readPrivileges(role);
  return privileges.unread.length > 0 ? [] : missingGrants(privileges, visitorGrants(usage));
}

/** What only the build knows. `tracked` has the sources whose changes are read, and `called` the procedures of steps. */
export type Needs = Pick<Usage, 'warehouse' | 'extra'> & Readonly<Record<'tracked' | 'called', readonly string[]>>;

/** @part preflight */
export function preflight(home: Home, needs: Needs, options: unknown): Finding[] {
  const role = roleToCheck(home, options);
  const { rules, tables, pipelines, config, moment } = readParts({
    rules: ruleRowsPart(home, EVERY_TABLE),
    tables: tablesPart(home, EVERY_TABLE),
    pipelines: pipelinesPart(home),
    config: settingsPart(home),
  });
  const active = rules.filter((rule) => rule.active && parseName(rule.tableName)?.length === 3);
  const usage: Usage = {
    ...needs,
    home: canonicalName(nameParts(home.schema)),
    native: rules.some(({ spec }) => spec?.native !== undefined),
    handWritten: active.some(({ source }) => source === 'MANUAL'),
    nativeSchedule: active.some(({ written }) => String(written?.dmfSchedule ?? '').trim() !== ''),
    tables: distinct(flatMapped(active, (rule) => [rule.tableName].concat(rule.spec?.reads ?? []))),
  };
  const privileges = readPrivileges(role);
  const grantable = readGrantable(privileges);
  const onData = uniqueBy(readingGrants(usage).concat(usage.extra), grantKey).filter(
    ({ on }) => !on.startsWith('ALL '),
  );
  const kinds = readKinds(distinct(onData.filter(({ on }) => on.endsWith('TABLE')).map(({ name }) => name)));
  const isUnseen = (grant: Grant): boolean => grant.on === 'TABLE' && !kinds.has(grant.name);
  // A step makes these, so they may not exist yet.
  const made = usage.extra.filter(({ privilege }) => privilege === 'OWNERSHIP').map(({ name }) => name);
  const integrations = flatMapped(config, ({ settings }) => wantedIntegrations(settings, [...tables, ...pipelines]));
  const needed = homeGrants(usage).concat(
    runningGrants(usage),
    onData
      .filter((grant) => !isUnseen(grant))
      .map((grant) => grantable({ ...grant, on: kinds.get(grant.name) ?? grant.on })),
  );
  const missing = missingGrants(privileges, uniqueBy(needed, grantKey)).concat(
    onData
      .filter((grant) => isUnseen(grant) && !made.includes(grant.name))
      .map((grant) => unseenTable(grant.name, grantable(grant), role)),
    needs.called.length === 0 ? [] : missingProcedures(privileges, needs.called),
    flatMapped(role === home.role ? lesserRoles(role) : [], (lesser) => lesserFindings(lesser, usage)),
    (callEngine(home, 'DQ_CHECK', 'compile', { seen: Array.from(kinds.keys()) }) as { findings: Finding[] }).findings,
    needs.tracked.length === 0 ? [] : trackingFindings(needs.tracked),
    flatMapped(integrations, (each) => integrationFindings(each, privileges)),
  );
  const caller = moment.role === role ? privileges : readPrivileges(String(moment.role));
  const fine: Finding = { status: 'OK', problem: `${role} has every privilege and integration that the rules need.` };
  return (missing.some(({ status }) => status === 'MISSING') ? missing : [fine].concat(missing)).concat(
    privileges.unread,
    idleFindings(needed.filter(({ on }) => on === 'WAREHOUSE').map(({ name }) => name)),
    policyFindings(kinds, role, caller),
  );
}
