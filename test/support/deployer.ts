// schemachange's way with repeatable scripts, and a connection that can die. test/external runs the real one.
import { DeployError, deploy } from '../../src/local/deploy.js';
import type { Sandbox } from '../../src/sandbox/index.js';

type Files = ReadonlyMap<string, string>;

export function deployer(sandbox: Sandbox, deployed: Files = new Map()) {
  const succeeded = new Map(deployed);

  /** Runs the files whose text differs from their last successful run. */
  function run(files: Files) {
    for (const [path, text] of files) {
      if (succeeded.get(path) === text) continue;
      // Unlike schemachange, this also runs a file that failed and was then reverted, as the manual tells users to.
      succeeded.delete(path);
      deploy(sandbox, new Map([[path, text]]));
      succeeded.set(path, text);
    }
  }

  /** Loses the connection after so many statements, those of procedures included. Tells whether it came to that. */
  function die(files: Files, statements: number) {
    let sent = 0;
    sandbox.intercept(({ sql }) => {
      // Snowflake itself rolls back what a lost session left open.
      if (sql !== 'ROLLBACK' && ++sent > statements) throw new Error('The connection was lost.');
    });
    try {
      run(files);
      return false;
    } catch (error) {
      if (sent <= statements || !(error instanceof DeployError || String(error).includes('was lost'))) throw error;
      return true;
    } finally {
      sandbox.intercept(null);
    }
  }

  return { run, die };
}
