// A cleansed table needs no data file of its own: it is computed from those of its sources.
import type { DynamicTablePlan } from '../compiler/plan/pipelines/cleansed.js';
import type { Plan } from '../compiler/plan/plan.js';
import { subjectPath } from '../compiler/render/subject.js';
import { SnowflakeError, type Sandbox } from '../sandbox/index.js';
import { sql } from '../shared/sql/fragment.js';
import { DeployError, type Build } from './deploy.js';

/** Those that have no file and whose sources all have data, each after those that it reads. */
export function computable({ cleansed }: Plan, files: readonly { readonly name: string }[]): DynamicTablePlan[] {
  const present = new Set(files.map(({ name }) => name));
  return cleansed.filter(
    ({ name, reads }) => !present.has(name) && reads.every((source) => present.has(source)) && present.add(name),
  );
}

/** Given `beyond`, a table whose SQL the sandbox lacks is no error: it goes there with the reason, as do those made from it. */
export function computeCleansed(
  sandbox: Sandbox,
  { files }: Build,
  tables: readonly DynamicTablePlan[],
  beyond?: Map<string, string>,
): void {
  const session = sandbox.newSession();
  for (const { name, reads, version, definition } of tables) {
    const reason = reads.map((source) => beyond?.get(source)).find(Boolean);
    if (reason !== undefined) {
      beyond?.set(name, reason);
      continue;
    }
    try {
      session.execute(sql`EXECUTE IMMEDIATE ${definition}`.text);
    } catch (error) {
      if (!(error instanceof SnowflakeError)) throw error;
      if (error.unsupported && beyond !== undefined) {
        beyond.set(name, `${error.message}, in the cleansed table ${name}`);
        continue;
      }
      const path = subjectPath({ kind: 'cleansed', name });
      const line = (files.get(path) ?? '').split('\n').findIndex((text) => text.includes(version)) + 1;
      throw new DeployError(path, line, error);
    }
  }
}
