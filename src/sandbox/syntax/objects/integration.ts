import { parseObjectName } from '../call.js';
import type { Cursor } from '../cursor.js';
import { unsupported } from '../errors.js';
import { boolean, oneOf, type Properties, text, texts } from './properties.js';

function header(cursor: Cursor): [name: string, value: string] {
  const name = cursor.string();
  cursor.expect('=');
  return [name, cursor.string()];
}

function integrationType(cursor: Cursor): 'EMAIL' | 'WEBHOOK' {
  if (cursor.at('QUEUE')) throw unsupported('queue integrations');
  return oneOf('EMAIL', 'WEBHOOK')(cursor);
}

export const EMAIL_READERS = { ALLOWED_RECIPIENTS: texts, DEFAULT_RECIPIENTS: texts, DEFAULT_SUBJECT: text };

export const WEBHOOK_READERS = {
  WEBHOOK_URL: text,
  WEBHOOK_SECRET: parseObjectName,
  WEBHOOK_BODY_TEMPLATE: text,
  WEBHOOK_HEADERS: (cursor: Cursor): [string, string][] => cursor.parenthesized(() => cursor.list(header)),
};

export const INTEGRATION_READERS = {
  TYPE: integrationType,
  ENABLED: boolean,
  COMMENT: text,
  ...EMAIL_READERS,
  ...WEBHOOK_READERS,
};

export const SECRET_READERS = { TYPE: oneOf('GENERIC_STRING'), SECRET_STRING: text, COMMENT: text };

export type IntegrationProperties = Properties<typeof INTEGRATION_READERS>;
