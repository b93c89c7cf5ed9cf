import { grantStatement, type Grant } from '../../shared/sql/grants.js';
import { canonicalName, parseName, quoteName, quoteQualified } from '../../shared/sql/names.js';
import { attempt } from '../db/execute.js';
import type { Finding } from './finding.js';
import { shownRows } from '../db/shown.js';

/** What a role holds, itself or through the roles below it. */
export interface Privileges {
  /** Exact. */
  readonly role: string;
  readonly held: ReadonlySet<string>;
  /** The roles whose grants could not be read. */
  readonly unread: readonly Finding[];
}

export const IMPORTED_PRIVILEGES = 'IMPORTED PRIVILEGES';

export function grantKey({ privilege, on, name }: Grant): string {
  const kind = /(TABLE|VIEW)$/.test(on) ? 'TABLE' : on;
  return JSON.stringify([privilege, kind, on === 'ACCOUNT' ? '' : name]);
}

function shownGrant(row: Record<string, string | undefined>): Grant {
  const on = String(row.granted_on).replace(/_/g, ' ');
  const shown = String(row.name);
  // Snowflake shows its own database and application roles without their database.
  const name = on.endsWith(' ROLE') && !shown.includes('.') ? `SNOWFLAKE.${shown}` : shown;
  return { privilege: String(row.privilege), on, name: canonicalName(parseName(name) ?? [name]) };
}

export function readPrivileges(role: string): Privileges {
  const held = new Set<string>();
  const unread: Finding[] = [];
  const grantees = new Set([`ROLE ${quoteName(role)}`, 'ROLE PUBLIC']);
  for (const grantee of grantees) {
    const shown = attempt(() => shownRows(`SHOW GRANTS TO ${grantee}`));
    if (!shown.ok) {
      const fix = 'Check its name, or call PREFLIGHT as a role that can see it.';
      unread.push({ status: 'UNKNOWN', problem: `The grants of ${grantee} could not be read: ${shown.error}`, fix });
      continue;
    }
    for (const grant of shown.value.map(shownGrant)) {
      held.add(grantKey(grant));
      // Snowflake shows IMPORTED PRIVILEGES as USAGE. A share's database role has USAGE too, but only some of the tables.
      if (grant.privilege === 'USAGE' && grantee.startsWith('ROLE'))
        held.add(grantKey({ ...grant, privilege: IMPORTED_PRIVILEGES }));
      // Owning a role gives none of its privileges.
      const isInherited = grant.privilege === 'USAGE' && (grant.on === 'ROLE' || grant.on === 'DATABASE ROLE');
      if (isInherited && !grant.name.startsWith('SNOWFLAKE.'))
        grantees.add(`${grant.on} ${quoteQualified(grant.name)}`);
    }
  }
  return { role, held, unread };
}

export function holds({ held }: Privileges, grant: Grant): boolean {
  return held.has(grantKey(grant)) || held.has(grantKey({ ...grant, privilege: 'OWNERSHIP' }));
}

export function missingGrants(privileges: Privileges, needed: readonly Grant[]): Finding[] {
  return needed
    .filter((grant) => !holds(privileges, grant))
    .map((grant) => ({
      status: 'MISSING',
      problem: `${privileges.role} lacks ${grant.privilege} on ${`${grant.on} ${grant.name}`.trim()}.`,
      fix: grantStatement(grant, quoteName(privileges.role)),
    }));
}

/** SHOW GRANTS names a procedure with its signature, which the build does not know. @part pipelines */
export function missingProcedures({ role, held }: Privileges, names: readonly string[]): Finding[] {
  const granted = Array.from(held, (key) => JSON.parse(key) as string[]).filter((key) => key[1] === 'PROCEDURE');
  const bare = (name = ''): string => name.replace(/"|\(.*/g, '');
  return names
    .filter((name) => !granted.some((key) => bare(key[2]) === bare(name)))
    .map((name) => ({
      status: 'MISSING',
      problem: `${role} lacks USAGE on PROCEDURE ${name}.`,
      fix: 'Run account/setup.sql.',
    }));
}
