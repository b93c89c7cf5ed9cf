import { parseAll } from '../../syntax/cursor.js';
import { SnowflakeError } from '../../syntax/errors.js';
import type { Step } from '../../syntax/scripting/ast.js';
import { parseBlock } from '../../syntax/scripting/block.js';
import type { Account } from '../context.js';
import { memoize } from '../memoize.js';
import type { Program } from './interpreter.js';

export const programOf = memoize((source): Program => ({ source, block: parseAll(source, parseBlock) }));

/** Snowflake checks the syntax of every statement of a block before it runs any. */
export function checkSyntax(account: Account, { block }: Program): void {
  for (const sql of statementsIn({ ...block, offset: 0 })) {
    try {
      account.parse(sql);
    } catch (error) {
      // What the sandbox lacks is refused only if it is reached.
      if (!(error instanceof SnowflakeError && error.unsupported)) throw error;
    }
  }
}

function statementsIn(step: Step): string[] {
  switch (step.kind) {
    case 'block':
      return [...step.declarations, ...step.body, ...step.handlers.flatMap(({ body }) => body)].flatMap(statementsIn);
    case 'if':
      return [...step.branches.flatMap(({ body }) => body), ...step.otherwise].flatMap(statementsIn);
    case 'loop':
      return step.body.flatMap(statementsIn);
    case 'assign':
      return step.initializer.kind === 'statement' ? [step.initializer.sql] : [];
    case 'declare': {
      const { declaration } = step;
      const source = declaration.kind === 'cursor' ? declaration.source : declaration;
      return 'sql' in source && source.sql !== undefined ? [source.sql] : [];
    }
    default:
      return step.kind === 'sql' ? [step.sql] : [];
  }
}
