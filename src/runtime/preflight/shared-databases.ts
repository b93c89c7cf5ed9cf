// A database that was made from a share takes no grants on its objects, only IMPORTED PRIVILEGES or its own database roles.
import type { Grant } from '../../shared/sql/grants.js';
import { canonicalName, nameParts } from '../../shared/sql/names.js';
import { shownRows } from '../db/shown.js';
import { holds, IMPORTED_PRIVILEGES, type Privileges } from './privileges.js';

/** Gives the grant that can be made in place of one that the role lacks. */
export function readGrantable(privileges: Privileges): (grant: Grant) => Grant {
  const shared = shownRows('SHOW DATABASES')
    // Snowflake's own is listed as an application.
    .filter(({ kind, name }) => kind === 'IMPORTED DATABASE' || name === 'SNOWFLAKE')
    .map(({ name }) => name);
  return (grant) => {
    const reads = grant.privilege === 'SELECT' || (grant.privilege === 'USAGE' && /^(DATABASE|SCHEMA)$/.test(grant.on));
    if (!reads || holds(privileges, grant)) return grant;
    const database = nameParts(grant.name).slice(0, 1);
    if (!shared.includes(database[0])) return grant;
    return { privilege: IMPORTED_PRIVILEGES, on: 'DATABASE', name: canonicalName(database) };
  };
}
