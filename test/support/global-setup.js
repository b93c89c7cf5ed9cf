import { compile } from '../../scripts/compile.js';

// Procedure bodies, the loader's workers and the command line all run from dist/.
export async function setup() {
  for (const problem of await compile()) console.error(problem);
}
