import { existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Model } from '../compiler/model/model.js';
import { SnowflakeError, type Sandbox } from '../sandbox/index.js';
import { identifier, sql } from '../shared/sql/fragment.js';
import { completeName } from '../shared/sql/names.js';
import { inputError } from './input-error.js';
import { readScript, type Step } from './script.js';

export type Scripts = readonly (readonly Step[])[];

const FOLDER = 'functions';

const NAME = String.raw`((?:"(?:[^"]|"")+"|[\w$.])+)`;
const CREATE = new RegExp(
  String.raw`^CREATE\s+(?:(?:OR|REPLACE|ALTER|SECURE|TEMP|TEMPORARY)\s+)*FUNCTION\s+(?:IF\s+NOT\s+EXISTS\s+)?${NAME}?`,
  'i',
);
const USE = new RegExp(String.raw`^USE\s+(?!(?:ROLE|WAREHOUSE|SECONDARY)\s)(?:(SCHEMA)\s+|DATABASE\s+)?${NAME}`, 'i');

/** The statements of each SQL file in the project's `functions/`. */
export function readFunctions(project: string): Step[][] {
  const folder = join(project, FOLDER);
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.sql$/i.test(name))
    .sort()
    .map((name) => readScript(relative('.', join(folder, name))));
}

/**
 * Creates the functions that rules call, and the databases and schemas that hold them. Statements other than CREATE
 * FUNCTION and USE are passed over, so that a file can be the very one that is deployed. Given the `earlier` files,
 * which have been created already, it creates or replaces only the functions that are new or were edited.
 */
export function createFunctions(sandbox: Sandbox, { config }: Model, files: Scripts, earlier?: Scripts): void {
  const created = new Set(definitionsIn(config, earlier ?? []).map(keyOf));
  const session = sandbox.newSession();
  const enter = ([database = '', schema = 'PUBLIC']: readonly string[]): void => {
    const place = sql`${identifier(database)}.${identifier(schema)}`;
    session.execute(sql`CREATE DATABASE IF NOT EXISTS ${identifier(database)}`.text);
    session.execute(sql`CREATE SCHEMA IF NOT EXISTS ${place}`.text);
  };
  for (const definition of definitionsIn(config, files)) {
    if (created.has(keyOf(definition))) continue;
    const { text, file, line, name, current } = definition;
    enter(current);
    enter(completeName(name, current) ?? current);
    session.execute(sql`USE SCHEMA ${identifier(current[0])}.${identifier(current[1])}`.text);
    try {
      session.execute(earlier === undefined ? text : text.replace(CREATE, 'CREATE OR REPLACE FUNCTION $1'));
    } catch (error) {
      if (!(error instanceof SnowflakeError)) throw error;
      // A rule that calls it will say that the sandbox lacks it, and other rules are not held up.
      if (error.unsupported) continue;
      const message = `The function cannot be created: ${error.message.replace(/\s*\n/g, ' ')}`;
      throw inputError({ file, line, code: 'bad-function', message, fix: `Correct it, or move it out of ${FOLDER}/.` });
    }
  }
}

/** A CREATE FUNCTION statement, with the database and schema that are current where it stands. */
type Definition = Step & { readonly name: string; readonly current: [string, string] };

function keyOf({ current, text }: Definition): string {
  return JSON.stringify([current, text]);
}

function definitionsIn(config: Model['config'], files: Scripts): Definition[] {
  return files.flatMap((steps) => {
    let current: [string, string] = [config.database, config.schema];
    return steps.flatMap((step) => {
      const [, isSchema, used] = USE.exec(step.text) ?? [];
      if (used !== undefined) {
        const [database, schema] =
          completeName(isSchema || used.includes('.') ? `${used}.F` : `${used}.PUBLIC.F`, current) ?? [];
        current = [database ?? current[0], schema ?? current[1]];
      }
      const [isFunction, name = ''] = CREATE.exec(step.text) ?? [];
      return isFunction === undefined ? [] : [{ ...step, name, current }];
    });
  });
}
