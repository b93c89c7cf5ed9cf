import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Piece, Procedures } from '../../shared/contract/engines.js';

/** A file of the running copy of Snowsteward. This module is three folders deep in both src/ and dist/. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

export interface Assets {
  readonly templates: Readonly<Record<string, TemplateSpecification>>;
  readonly procedures: Procedures;
}

/** What `compile` needs besides the project. */
export function readAssets(): Assets {
  const templates = createRequire(import.meta.url)(packagePath('dist/templates.cjs')) as Assets['templates'];
  const procedures = JSON.parse(readFileSync(packagePath('dist/procedures.json'), 'utf8')) as Record<string, Piece[]>;
  return { templates, procedures: new Map(Object.entries(procedures)) };
}
