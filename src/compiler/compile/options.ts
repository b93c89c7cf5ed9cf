import type { OnDemand } from '../plan/on-demand.js';
import type { Procedures } from '../../shared/contract/engines.js';

/** Text by path. Paths are relative and use forward slashes. */
export type Files = ReadonlyMap<string, string>;

export interface CompileOptions {
  /** The generated files that the output folder holds now: what they made and the rules no longer name gets a tombstone. */
  readonly previous: Files;
  /** What is under `templates/`, compiled, by names such as `runtime/000_storage.sql`. */
  readonly templates: Readonly<Record<string, TemplateSpecification>>;
  readonly procedures: Procedures;
  readonly env?: string | undefined;
  /** Leaves out all that a call of RUN_CHECKS can do without. Such a build is for the sandbox alone. */
  readonly onDemand?: OnDemand | undefined;
}
