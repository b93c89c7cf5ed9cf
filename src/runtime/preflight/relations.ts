import { grantStatement, type Grant } from '../../shared/sql/grants.js';
import { quoteText } from '../../shared/sql/literals.js';
import { canonicalName, quoteName, quoteQualified } from '../../shared/sql/names.js';
import { informationSchemaOf, readTableFacts } from '../db/catalog.js';
import { attempt, execute } from '../db/execute.js';
import { flatMapped } from '../lists.js';
import type { Finding } from './finding.js';
import { holds, type Privileges } from './privileges.js';

/** The kind, as GRANT spells it, of each of these tables that the caller can see. */
export function readKinds(tables: readonly string[]): Map<string, string> {
  const kinds = new Map<string, string>();
  readTableFacts(tables).forEach((listed, name) => {
    // A database that cannot be read has no table to see, and its missing USAGE is reported.
    for (const { type, dynamic, iceberg } of listed.ok ? listed.value : []) {
      kinds.set(name, dynamic ? 'DYNAMIC TABLE' : iceberg ? 'ICEBERG TABLE' : type.replace(/^(BASE|TEMPORARY) /, ''));
    }
  });
  return kinds;
}

export function unseenTable(name: string, grant: Grant, role: string): Finding {
  const problem = `${name} does not exist, or is not granted.`;
  return { status: 'MISSING', problem, fix: grantStatement(grant, quoteName(role)) };
}

function policiesOn(table: string, kind: string, role: string): Finding[] | undefined {
  const domain = kind.endsWith('VIEW') ? 'VIEW' : 'TABLE';
  const args = `REF_ENTITY_NAME => ${quoteText(quoteQualified(table))}, REF_ENTITY_DOMAIN => '${domain}'`;
  const listed = attempt(() =>
    execute(`SELECT POLICY_KIND, REF_COLUMN_NAME, POLICY_DB, POLICY_SCHEMA, POLICY_NAME
      FROM TABLE(${informationSchemaOf(table)}.POLICY_REFERENCES(${args}))
      WHERE POLICY_KIND IN ('ROW_ACCESS_POLICY', 'MASKING_POLICY') ORDER BY 1, 2`),
  );
  if (!listed.ok) return undefined;
  return listed.value.rows.map((row) => {
    const policy = canonicalName(row.slice(2).map(String));
    const problem =
      row[0] === 'MASKING_POLICY'
        ? `The masking policy ${policy} may change what checks see in ${String(row[1])} of ${table}.`
        : `The row access policy ${policy} may hide rows of ${table} from its checks.`;
    return { status: 'WARNING', problem, fix: `Make sure that the policy shows ${role} everything.` };
  });
}

/** Snowflake lists a table's policies only to a role that may apply them, and gives others an error or no rows. */
export function policyFindings(kinds: ReadonlyMap<string, string>, role: string, caller: Privileges): Finding[] {
  const lists = Array.from(kinds).map(([table, kind]) => policiesOn(table, kind, role));
  const mayApply = ['APPLY ROW ACCESS POLICY', 'APPLY MASKING POLICY'].every((privilege) =>
    holds(caller, { privilege, on: 'ACCOUNT', name: '' }),
  );
  const findings = flatMapped(lists, (list) => list ?? []);
  if (lists.every((list) => mayApply && list !== undefined)) return findings;
  return findings.concat({
    status: 'UNKNOWN',
    problem: `There may be row access or masking policies that ${caller.role} cannot see.`,
    fix: 'Call PREFLIGHT once as a role that has APPLY ROW ACCESS POLICY and APPLY MASKING POLICY, such as ACCOUNTADMIN.',
  });
}
