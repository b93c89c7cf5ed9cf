import { channel, defineSteward } from 'snowsteward';
import { expect, it } from 'vitest';
import { deployProject } from '../../support/project.js';
import { ailments, brokenTable, driverOf, OPS, soundTable, subjects, watchedTable } from '../../support/stewardship.js';

const DAILY = { schedule: '24 hours', engine: 'scan' } as const;
const now = '2026-05-01T23:00:00Z';
const RUNS = `SELECT COUNT(*) FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(TASK_NAME => 'DQ_WATCHDOG')) WHERE STATE <> 'SCHEDULED'`;

it('reminds and escalates on time between daily runs, and rests while the incident is paused or acknowledged', () => {
  const lead = defineSteward({ name: 'lead', notify: [channel.email('lead@example.com')] });
  const steward = defineSteward({
    name: 'ops',
    notify: [channel.email(OPS)],
    remind: '3 hours',
    escalate: { after: '2 hours', to: lead },
  });
  using project = deployProject({
    definitions: [watchedTable('T', { ...DAILY, steward })],
    setup: brokenTable('T'),
    now,
  });
  const told = (span: string) => project.advance(span).flatMap(({ to }) => to);
  expect(told('150 minutes')).toEqual([OPS]);
  expect(told('1 hour')).toEqual(['lead@example.com']);
  expect(told('1 hour')).toEqual([OPS]);

  const expectRest = () => {
    project.advance('1 hour');
    const runs = project.value(RUNS);
    expect(project.advance('3 hours')).toEqual([]);
    expect(project.value(RUNS)).toBe(runs);
  };
  project.call('PAUSE_CHECKS');
  expectRest();
  project.call('RESUME_CHECKS', { table: 'T' });
  expect(told('1 hour')).toContain(OPS);

  project.run(`CALL DQ.ACKNOWLEDGE_INCIDENT('${project.value('SELECT INCIDENT_ID FROM DQ.DQ_INCIDENTS')}')`);
  expectRest();
});

it('sends within the hour what a call by hand found, through a deployment too', () => {
  using project = deployProject({ definitions: [watchedTable('T', DAILY)], setup: brokenTable('T') });
  project.call('RUN_CHECKS');
  project.redeploy();
  expect(project.advance('1 hour', OPS)).toHaveLength(1);
});

it('notices a suspended daily graph, and stands in for it, 20 minutes after it should have run', () => {
  using project = deployProject({ definitions: [watchedTable('T', DAILY)], setup: soundTable('T'), now });
  project.advance('2 hours');
  project.run(`ALTER TASK ${driverOf(project, 'T')} SUSPEND; UPDATE T SET A = NULL`);
  expect(subjects(project.advance('1401 minutes', OPS))).toEqual(['[error] SHOP.SALES.T: A.notNull is failing']);
  expect(ailments(project)).toEqual([['SUSPENDED', driverOf(project, 'T')]]);
});

it.each(['scan', 'dmf'])('on %s, leaves a resumed table to the run that starts in the same minute', (engine) => {
  using project = deployProject({ definitions: [watchedTable('T', { engine } as never)], setup: brokenTable('T') });
  project.call('PAUSE_CHECKS');
  project.advance('210 minutes');
  project.call('RESUME_CHECKS');
  // The sandbox starts the graphs of one minute in the order in which they were resumed.
  const [kind, driver] = [engine === 'dmf' ? 'ALERT' : 'TASK', driverOf(project, 'T')];
  project.run(`ALTER ${kind} ${driver} SUSPEND; ALTER ${kind} ${driver} RESUME`);
  expect(project.advance('1 hour')).toHaveLength(1);
  expect(project.value('SELECT COUNT(*) FROM DQ.DATA_QUALITY_AUDIT_LOG')).toBe(1);
});

it.each([2, 25])('ends a pause of %d hours within the hour between daily runs, and then rests', (hours) => {
  using project = deployProject({
    definitions: [watchedTable('T', { ...DAILY, engine: 'dmf' })],
    setup: soundTable('T'),
  });
  project.call('PAUSE_CHECKS', { table: 'T', for: `${hours} hours` });
  project.advance(`${hours + 1} hours`);
  expect(project.records('SHOW ALERTS IN SCHEMA DQ').map(({ state }) => state)).toEqual(['started']);
  project.advance('2 hours');
  const runs = project.value(RUNS);
  project.advance('4 hours');
  expect(project.value(RUNS)).toBe(runs);
});
