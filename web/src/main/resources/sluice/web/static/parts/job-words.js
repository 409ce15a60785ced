// How any page names a job and its state.
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';
import { capitalised, moment } from './format.js';
import { badge } from './icons.js';

const HOLDS = new Set(['JobHeldUser', 'JobHeldAdmin', 'job requeued in held state', 'ReservationDeleted']);
const STATES = new Map([
  ['PENDING', ['waiting', 'Waiting']],
  ['CONFIGURING', ['running', 'Starting']],
  ['RUNNING', ['running']],
  ['SUSPENDED', ['paused']],
  ['COMPLETING', ['running', 'Stopping']],
  ['COMPLETED', ['done']],
  ['CANCELLED', ['stopped']],
  ['PREEMPTED', ['stopped']],
  ['REQUEUED', ['stopped']],
  ['TIMEOUT', ['failed', 'Timed out']],
  ['NODE_FAIL', ['failed', 'Node failed']],
]);

export function isHeld(job) {
  return job.state === 'PENDING' && HOLDS.has(job.reason);
}

/** For a job or a step. */
export function stateBadge(job) {
  if (isHeld(job)) return badge('paused', 'Held');
  if (job.state === 'PENDING' && job.reason === 'DependencyNeverSatisfied') return badge('warning', 'Stuck');
  const [kind, word = capitalised(job.state)] = STATES.get(job.state) ?? ['failed'];
  return badge(kind, word);
}

/** The record that stands for an array's waiting tasks. */
export function isFolded(job) {
  return job.array != null && job.array.task == null;
}

export function jobLink(job, kind) {
  return h(
    'a.job-link',
    { class: kind, href: link('jobs', {}, isFolded(job) ? String(job.array.id) : job.displayId) },
    h('span.id', isFolded(job) ? `${job.array.id}_*` : job.displayId),
    ' ',
    h('bdi.name', job.name),
  );
}

export function userLink(user) {
  return h('a.plain', { href: link('jobs', { user }) }, user);
}

export function forecast({ expectedStart }, now) {
  return expectedStart && Date.parse(expectedStart) > now ? `Expected to start ${moment(expectedStart, now)}` : null;
}
