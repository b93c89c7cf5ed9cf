import { Cursor } from '../../syntax/cursor.js';
import { parseTableAlias } from '../../syntax/from.js';
import { readToken, tokenize } from '../../syntax/lexer.js';
import type { CoreStatement } from '../core.js';
import { runStatement } from '../run-statement.js';

/** In any other statement, `->>` belongs to a body inside it. */
const FIRST_VERBS = ['SHOW', 'DESC', 'DESCRIBE', 'SELECT', 'WITH', 'CALL'];

/** `a ->> b`: in the FROM clause of b, `$1` is the result of the statement before it, `$2` of the one before that. */
export function parsePipe(sql: string): CoreStatement | undefined {
  if (!sql.includes('->>') || !FIRST_VERBS.includes(readToken(sql, 0).value)) return undefined;
  const pipes = tokenize(sql).filter(({ kind, value }) => kind === 'symbol' && value === '->>');
  if (pipes.length === 0) return undefined;
  const rest = pipes.map((pipe, index) => sql.slice(pipe.end, pipes[index + 1]?.start));
  return {
    run({ site }) {
      const inner = { ...site, depth: site.depth + 1 };
      let result = runStatement(sql.slice(0, pipes[0]?.start), inner);
      const earlier = [result.queryId];
      for (const statement of rest) {
        result = runStatement(withResults(statement, earlier), inner);
        earlier.unshift(result.queryId);
      }
      return result;
    },
  };
}

function withResults(sql: string, queryIds: readonly string[]): string {
  const cursor = new Cursor(sql);
  return tokenize(sql).reduceRight((text, token, index, tokens) => {
    const isSource = token.kind === 'dollar' && ['FROM', 'JOIN'].includes(tokens[index - 1]?.value ?? '');
    const queryId = isSource ? queryIds[Number(token.value) - 1] : undefined;
    if (!queryId) return text;
    cursor.position = index + 1;
    // Two results in one FROM need different names.
    const alias = parseTableAlias(cursor) === undefined ? ` AS "$${token.value}"` : '';
    return `${text.slice(0, token.start)}TABLE(RESULT_SCAN('${queryId}'))${alias}${text.slice(token.end)}`;
  }, sql);
}
