import { invalidValue } from '../../syntax/objects/properties.js';
import { isRecord, parseJson } from './arguments.js';

export function checkConfig(config: string | undefined): void {
  if (config !== undefined && !isRecord(parseJson(config))) throw invalidValue('CONFIG', config);
}

/** The part of a task's or alert's CONFIG at a dotted path, as text. */
export function readConfig(config: string | undefined, path: string | undefined): string | null {
  if (config === undefined) return null;
  const keys = path?.split('.') ?? [];
  const found = keys.reduce((value, key) => (isRecord(value) ? value[key] : undefined), parseJson(config));
  if (found === undefined) return null;
  return typeof found === 'string' ? found : JSON.stringify(found);
}
