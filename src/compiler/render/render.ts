import { posix } from 'node:path';
import type { Procedures } from '../../shared/contract/engines.js';
import { shortHash } from '../plan/naming.js';
import type { Plan, Subject } from '../plan/plan.js';
import { accountFiles } from './account.js';
import { comment } from './comment.js';
import { graphContext } from './graph.js';
import { headerLine } from './header.js';
import { pipelineMigrations } from './pipelines/migrations.js';
import { claimContext, fileName, MANIFEST_PATH, PROJECT_PATH, RUNTIME_FOLDER } from './project.js';
import { runtimeContext } from './runtime.js';
import { subjectLine, subjectPath } from './subject.js';
import { tableContext } from './table.js';
import type { Templates } from './templates.js';

type File = readonly [path: string, text: string];

interface SubjectBody {
  readonly subject: Subject;
  readonly body: string;
}

function file(path: string, ...parts: string[]): File {
  return [path, `${[headerLine(path), ...parts].join('\n').trimEnd()}\n`];
}

function migration(subject: Subject, body: string): File {
  return file(subjectPath(subject), '--', subjectLine(subject), body);
}

/** The claim comes before the file's first statement, and after the summary that a reviewer reads. */
function claimed(body: string, claim: string): string {
  return body.replace(/^(?:--.*\n)*\n?/, (summary) => `${summary.trimEnd()}\n\n${claim}\n`);
}

function subjectBodies(plan: Plan, templates: Templates): SubjectBody[] {
  // The rows of an on-demand build go straight from the plan to the sandbox, so only DMFs need a file.
  const tables = plan.tables.filter((table) => plan.onDemand === undefined || table.customDmfs.length > 0);
  return [
    ...tables.map((table) => ({
      subject: { kind: 'table', name: table.name } as const,
      body: templates.fill('table.sql', tableContext(table, plan)),
    })),
    ...plan.graphs.map((graph) => ({
      subject: { kind: 'graph', name: graph.root.name } as const,
      body: [
        ...graph.about.map((sentence) => comment(sentence)),
        '',
        templates.fill('graph.sql', graphContext(plan.home, graph)),
      ].join('\n'),
    })),
    ...pipelineMigrations(plan, templates),
  ];
}

/** A template that comes out empty is one that this project does not need. */
function runtimeFiles({ onDemand }: Plan, context: object, templates: Templates): File[] {
  const names =
    onDemand?.runtime?.map((name) => `runtime/${name}.sql`) ??
    templates.names.filter((name) => name.startsWith('runtime/'));
  return names.flatMap((name) => {
    const body = templates.fill(name, context);
    return body.trim() === '' ? [] : [file(name.replace('runtime/', `${RUNTIME_FOLDER}R__dq_`), body)];
  });
}

/** In the order in which they are deployed. */
function migrationFiles(plan: Plan, bodies: readonly SubjectBody[], context: object, templates: Templates): File[] {
  const runtime = runtimeFiles(plan, context, templates);
  if (plan.onDemand !== undefined) {
    const tables = bodies.filter(({ subject }) => subject.kind === 'table');
    return [...runtime, ...tables.map(({ subject, body }) => migration(subject, body))];
  }
  const subjects = bodies.map(({ subject }) => subject);
  const about = (template: string, subject: Subject): string => templates.fill(template, claimContext(plan, subject));
  const repeatable = [
    file(PROJECT_PATH, templates.fill('project/first.sql', { ...context, runtimeHash: shortHash(runtime.join()) })),
    ...runtime,
    ...bodies.map(({ subject, body }) => migration(subject, claimed(body, about('project/claim.sql', subject)))),
    ...plan.removed.map((subject) => migration(subject, about('project/tombstone.sql', subject))),
    // schemachange goes by a file's name alone, whatever its folder.
  ].sort(([a], [b]) => (posix.basename(a) < posix.basename(b) ? -1 : 1));
  const manifest = templates.fill('project/manifest.sql', { ...context, listed: subjects.map(fileName).sort() });
  return [...repeatable, file(MANIFEST_PATH, manifest)];
}

/** Every generated file by its path. The migrations come first. */
export function render(plan: Plan, templates: Templates, procedures: Procedures): Map<string, string> {
  const context = runtimeContext(plan, procedures);
  const bodies = subjectBodies(plan, templates);
  const migrations = migrationFiles(plan, bodies, context, templates);
  // Rules that are only checked once need nothing but their part of the runtime.
  if (plan.onDemand?.runtime !== undefined) return new Map(migrations);
  const paths = migrations.map(([path]) => path);
  const account = accountFiles(
    plan,
    bodies.map(({ subject }) => subject),
  );
  return new Map([
    ...migrations,
    file('.gitattributes', templates.fill('gitattributes', {})),
    file('deploy.sql', templates.fill('deploy.sql', { ...context, paths })),
    ...account.paths.map((path) => file(path, templates.fill(path, { ...context, ...account.context }))),
  ]);
}
