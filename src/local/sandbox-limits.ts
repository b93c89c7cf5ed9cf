import type { RuleResult } from './results.js';

const LIMIT = /The sandbox does not support .*/;
const ON_THE_ACCOUNT = 'Run `snowsteward try --connection NAME` to check the rule on your account.';
const EXPLAINED = 'This is a limit of the sandbox, and the SQL may well be valid in Snowflake.';

/** Whether a rule went unmeasured only because the sandbox lacks something in its SQL. */
export function isBeyondSandbox({ status, message }: RuleResult): boolean {
  return status === 'ERROR' && message?.includes(EXPLAINED) === true;
}

/** The result, saying so if the sandbox is or may be to blame for it. */
export function withLimitExplained(result: RuleResult): RuleResult {
  const { status, message } = result;
  if (status !== 'ERROR' || message === null) return result;
  const limit = LIMIT.exec(message)?.[0].replace(/\.$/, '');
  if (limit !== undefined) {
    const own = /support the (?:table )?function \S+$/.test(limit)
      ? ['If the function is your own, put its CREATE FUNCTION in functions/, and call it with its schema.']
      : [];
    return { ...result, message: [`${limit}.`, EXPLAINED, ...own, ON_THE_ACCOUNT].join('\n') };
  }
  // No list of what the sandbox lacks can be whole, as Snowflake's grammar keeps growing.
  const mistake = /syntax error line .*/.exec(message)?.[0];
  if (mistake === undefined) return result;
  const doubt = 'If Snowflake accepts this SQL, the sandbox is the limit.';
  return {
    ...result,
    message: [`The sandbox cannot read the rule's SQL: ${mistake}`, doubt, ON_THE_ACCOUNT].join('\n'),
  };
}
