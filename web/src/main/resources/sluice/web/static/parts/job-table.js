// Jobs as rows. On a phone each row becomes a small card.
import { h } from '../shell/dom.js';
import { current, linkWith } from '../shell/route.js';
import { ago, counted, roughSpan, size } from './format.js';
import { forecast, isFolded, jobLink, stateBadge, userLink } from './job-words.js';
import { table } from './layout.js';
import { bar } from './meter.js';

export function jobTable(jobs, now, { sortable = false, brief = false } = {}) {
  const sorted = (sort, column) => (sortable ? sortedBy(sort, column) : column);
  return table(
    brief ? 'jobs brief' : 'jobs',
    [
      sorted('id', { name: 'Job', class: 'job', cell: job => [jobLink(job, 'row-link'), beneath(job, brief)] }),
      !brief && sorted('user', { name: 'User', class: 'user', cell: job => userLink(job.user) }),
      { name: 'State', class: 'state', cell: stateBadge },
      !brief && sorted('size', { name: 'Resources', class: 'size', cell: resources }),
      sorted('time', { name: 'Progress', class: 'progress', cell: job => progress(job, now) }),
    ],
    jobs,
    job => job.id,
  );
}

function sortedBy(sort, column) {
  const order = current().filters.sort;
  const sorted = order === sort ? 'ascending' : order === `-${sort}` && 'descending';
  const next = { ascending: `-${sort}`, descending: null, false: sort }[sorted];
  return { ...column, sorted, head: h('a.plain', { href: linkWith({ sort: next }) }, column.name) };
}

function beneath(job, brief) {
  const parts = [
    isFolded(job) && counted(job.array.count, 'task'),
    brief && job.user,
    brief && size(job.allocated ?? job.requested),
  ];
  return h('small', parts.filter(Boolean).join(' · '));
}

function resources(job) {
  return [size(job.allocated ?? job.requested), h('small', job.partition, job.nodes && ` · ${job.nodes}`)];
}

function progress(job, now) {
  if (job.state === 'PENDING')
    return [
      job.reasonText || 'It is about to start.',
      h('small', forecast(job, now) ?? `Submitted ${ago(job.submitted, now)}`),
    ];
  const elapsed = roughSpan(job.elapsedSeconds);
  if (job.ended) return [outcome(job, elapsed), h('small', `Ended ${ago(job.finished, now)}`)];
  if (!job.timeLimitSeconds) return [elapsed, h('small', 'No time limit')];
  const text = `${elapsed} of ${roughSpan(job.timeLimitSeconds)}`;
  return [
    h('span', { 'aria-hidden': 'true' }, text),
    bar({ used: job.elapsedSeconds, total: job.timeLimitSeconds }, text, 'time'),
  ];
}

function outcome({ started, state, exit }, elapsed) {
  if (!started) return 'Never started';
  if (state !== 'FAILED' || !exit) return `Ran for ${elapsed}`;
  return `${exit.signal ? `Signal ${exit.signal}` : `Exit code ${exit.code}`} after ${elapsed}`;
}
