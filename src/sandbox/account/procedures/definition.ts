import type { Cursor } from '../../syntax/cursor.js';
import { compilationError, unsupported } from '../../syntax/errors.js';
import { parseBlock } from '../../syntax/scripting/block.js';
import type { SchemaObject } from '../access/securable.js';
import type { CoreStatement } from '../core.js';
import { alreadyExists, doesNotExist } from '../failures.js';
import { bareTypeName, formatName } from '../relation.js';
import { checkSyntax, programOf } from '../scripting/program.js';
import { alreadyDropped, parseCreation, skipped } from '../statements/statement.js';
import { typesOf, type Parameter, type Procedure } from './procedure.js';
import { checkJavaScriptTypes, parenthesizedList, parseDropped, parseParameter, parseReturns } from './signature.js';

type Definition = Omit<Procedure, keyof SchemaObject>;

const MAX_BODY_BYTES = 1024 * 1024;

export function parseCreateProcedure(cursor: Cursor): CoreStatement | undefined {
  const header = parseCreation(cursor, 'PROCEDURE', ['SECURE']);
  if (!header) return undefined;
  const parameters = parenthesizedList(cursor, parseParameter);
  const copyGrants = cursor.accept('COPY', 'GRANTS');
  const definition = parseDefinition(cursor, parameters);
  const signature = typesOf(definition).map(bareTypeName).join(', ');
  checkDefinition(definition);
  return {
    ddl: true,
    run(execution) {
      const { procedures } = execution.account;
      const name = execution.resolve(header.name);
      const old = procedures.find(name, typesOf(definition));
      const claim = execution.rights.claimIn(name, 'PROCEDURE', { ...header, old, copyGrants });
      if (old && header.existing !== 'replace') {
        if (header.existing === 'keep') return skipped(name.name);
        throw alreadyExists(name.name);
      }
      if (definition.language === 'SQL') checkSyntax(execution.account, programOf(definition.body));
      procedures.add({ ...definition, ...claim, name, signature });
      return `Function ${name.name} successfully created.`;
    },
  };
}

export function parseDropProcedure(cursor: Cursor): CoreStatement | undefined {
  if (!cursor.accept('DROP', 'PROCEDURE')) return undefined;
  const { ifExists, target, types } = parseDropped(cursor);
  return {
    ddl: true,
    run(execution) {
      const name = execution.resolve(target);
      const found = execution.account.procedures.find(name, types);
      const procedure = found && execution.rights.may(found) ? found : undefined;
      if (!procedure && ifExists) return alreadyDropped(name.name);
      if (!procedure) throw doesNotExist('Procedure', formatName(name));
      execution.rights.require(procedure, 'OWNERSHIP');
      execution.account.procedures.remove(procedure);
      return `${name.name} successfully dropped.`;
    },
  };
}

/** The clauses come in the order that Snowflake's grammar gives them. */
function parseDefinition(cursor: Cursor, parameters: readonly Parameter[]): Definition {
  const returns = parseReturns(cursor);
  if (!cursor.accept('NOT', 'NULL')) cursor.accept('NULL');
  const language = cursor.accept('LANGUAGE') ? cursor.identifier() : 'SQL';
  if (language !== 'SQL' && language !== 'JAVASCRIPT') throw unsupported(`procedures in ${language}`);
  const strict = cursor.accept('STRICT') || cursor.accept('RETURNS', 'NULL', 'ON', 'NULL', 'INPUT');
  if (!strict) cursor.accept('CALLED', 'ON', 'NULL', 'INPUT');
  cursor.acceptOneOf('VOLATILE', 'IMMUTABLE');
  const comment = cursor.accept('COMMENT', '=') ? cursor.string() : undefined;
  if (cursor.at('EXECUTE', 'AS', 'RESTRICTED')) throw unsupported('EXECUTE AS RESTRICTED CALLER');
  const rights = cursor.accept('EXECUTE', 'AS', 'CALLER') ? 'CALLER' : 'OWNER';
  if (rights === 'OWNER') cursor.accept('EXECUTE', 'AS', 'OWNER');
  cursor.expect('AS');
  return { parameters, returns, language, strict, comment, rights, body: parseBody(cursor, language) };
}

function parseBody(cursor: Cursor, language: string): string {
  if (language !== 'SQL' || cursor.peek().kind === 'string') return cursor.string();
  const start = cursor.position;
  parseBlock(cursor);
  return cursor.textSince(start);
}

function checkDefinition({ parameters, returns, language, body }: Definition): void {
  if (parameters.some((parameter, index) => !parameter.default && parameters[index - 1]?.default)) {
    throw compilationError('000948', '42601', 'Required arguments must come before optional arguments.');
  }
  if (Buffer.byteLength(body) > MAX_BODY_BYTES)
    throw compilationError('002031', '54000', 'The procedure definition is longer than 1 MB.');
  if (language === 'JAVASCRIPT') checkJavaScriptTypes({ parameters, returns });
}
