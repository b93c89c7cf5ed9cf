import { failingGroupsOf } from '../../shared/sql/measuring.js';
import type { Groups } from '../../shared/contract/measure.js';
import type { TableSpec } from '../../shared/contract/stored.js';
import { quoteQualified } from '../../shared/sql/names.js';
import { attempt, execute } from '../db/execute.js';
import { clipped } from '../messages/phrases.js';
import type { LiveRule } from '../rules/rule.js';
import type { Result } from '../state/results.js';

const MAX_NAMED_GROUPS = 5;
const MAX_VALUE_LENGTH = 60;

/** The names are rows' values, so this is for tables with `showValues`. The largest groups come first. @part groups */
function failingGroupsInWords({ tableName, method, row }: LiveRule, groups: Groups): string {
  const names = groups.by.map((group) => group.replace(/^[^]* AS (?=DQ_GROUP_\d+$)/, ''));
  const query = `SELECT ${names.map((name) => `${name}::VARCHAR`).join(', ')}
    FROM ${failingGroupsOf(quoteQualified(tableName), row, groups)}
    ORDER BY DQ_ROWS DESC, ${names.join(', ')} LIMIT ${MAX_NAMED_GROUPS + 1}`;
  const { rows } = execute(method.by === 'sql' ? (method.rewrite?.(query) ?? query) : query);
  const named = rows.map((cells) =>
    cells.map((cell) => clipped(typeof cell === 'string' ? cell : 'NULL', MAX_VALUE_LENGTH)).join(' / '),
  );
  return `Groups: ${named.slice(0, MAX_NAMED_GROUPS).join(', ')}${named.length > MAX_NAMED_GROUPS ? ' and more' : ''}.`;
}

/** The result, with the failing groups named in its message where the table allows that. */
export function withGroups(rule: LiveRule, result: Result, table: TableSpec | undefined): Result {
  const groups = rule.row.spec?.groups;
  if (groups === undefined || table?.showValues !== true) return result;
  if (result.status !== 'FAILED' || (result.metricCount ?? 0) === 0) return result;
  const named = attempt(() => failingGroupsInWords(rule, groups));
  return named.ok ? { ...result, message: `${result.message} ${named.value}` } : result;
}
