import { unsupported } from '../../syntax/errors.js';
import { numberType, TEXT } from '../../syntax/types.js';
import { keyOf } from '../convert/keys.js';
import { constantOf, scaleOf, stored, type Typed, typed } from '../typed.js';
import { type Family, native, scalar, simple } from './definition.js';

export const HASH = numberType(19);

function bytesOf({ sql, type }: Typed): string {
  return type.kind === 'binary' ? sql : `encode(${sql})`;
}

/** Equal numbers hash alike whatever their type. The hashes are not Snowflake's own, which it does not publish. */
export function hashOf(values: readonly Typed[]): string {
  const texts = values.map((value) => {
    const text = `CAST(${keyOf(scaleOf(value.type) > 0 ? stored(value.sql, value.type) : value, 'equality')} AS VARCHAR)`;
    return scaleOf(value.type) > 0 || value.type.kind === 'float'
      ? `regexp_replace(${text}, '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')`
      : text;
  });
  return `(CAST(hash([${texts.join(', ')}]) AS HUGEINT) - 9223372036854775808)`;
}

export const ENCODING_FUNCTIONS: Family = {
  'MD5 MD5_HEX': native('bytes', TEXT, 'md5'),
  'SHA1 SHA1_HEX': native('bytes', TEXT, 'sha1'),
  'SHA2 SHA2_HEX': scalar('bytes integer?', (_, value, bits?: Typed) => {
    if (bits && constantOf(bits, 'a digest size') !== '256') throw unsupported('SHA2 digests of other than 256 bits');
    return typed(`sha256(${value.sql})`, TEXT);
  }),
  HASH: scalar('any any...', (_, ...values) => typed(hashOf(values), HASH)),
  HEX_ENCODE: scalar('bytes integer?', (_, value, upper?: Typed) =>
    typed(`CASE WHEN ${upper?.sql ?? 1} = 0 THEN lower(hex(${value.sql})) ELSE hex(${value.sql}) END`, TEXT),
  ),
  HEX_DECODE_STRING: simple('text', TEXT, (text) => `decode(unhex(${text}))`),
  TRY_HEX_DECODE_STRING: simple('text', TEXT, (text) => `try(decode(unhex(${text})))`),
  BASE64_ENCODE: scalar('bytes', (_, value) => typed(`to_base64(${bytesOf(value)})`, TEXT)),
  BASE64_DECODE_STRING: simple('text', TEXT, (text) => `decode(from_base64(${text}))`),
  TRY_BASE64_DECODE_STRING: simple('text', TEXT, (text) => `try(decode(from_base64(${text})))`),
  UUID_STRING: scalar('text...', (_, ...args) => {
    if (args.length > 0) throw unsupported('UUID_STRING with arguments');
    return stored('uuid()', TEXT);
  }),
};
