import { buildModel } from '../model/build.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Model } from '../model/model.js';
import type { Project } from '../model/project.js';
import { makePlan } from '../plan/make-plan.js';
import type { Plan } from '../plan/plan.js';
import { readProject } from '../render/project.js';
import { render } from '../render/render.js';
import { readSubject } from '../render/subject.js';
import { linkTemplates } from '../render/templates.js';
import { diagnose } from './fault.js';
import { beyondLimits } from './limits.js';
import { onDemandModel } from '../plan/on-demand.js';
import type { CompileOptions, Files } from './options.js';
import { undeployable } from './undeployable.js';

export interface Compiled {
  readonly kind: 'compiled';
  /** The paths under `migrations/` come first, in the order in which they are deployed. */
  readonly files: Files;
  readonly model: Model;
  readonly plan: Plan;
}

export type Compilation = Compiled | { readonly kind: 'refused'; readonly diagnostics: readonly Diagnostic[] };

/** A project as the text of every generated file, or as every problem with it. It reads and writes nothing. */
export function compile(project: Project, options: CompileOptions): Compilation {
  const { previous, templates, procedures, env, onDemand } = options;
  const built = buildModel(project, { env });
  if (built.kind === 'refused') return built;
  const oversized = diagnose(beyondLimits(built.model), project.root);
  if (oversized.length > 0) return { kind: 'refused', diagnostics: oversized };
  const model = onDemand === 'checks' ? onDemandModel(built.model) : built.model;
  const former = [...previous.values()].flatMap((text) => readSubject(text) ?? []);
  const plan = makePlan(model, { former, kept: readProject(previous), onDemand });
  const files = render(plan, linkTemplates(templates), procedures);
  const diagnostics = diagnose(undeployable(files, model), project.root);
  return diagnostics.length > 0 ? { kind: 'refused', diagnostics } : { kind: 'compiled', files, model, plan };
}
