// An array: how far it has come, and its tasks.
import { empty } from '../parts/blank.js';
import { pager, tabs } from '../parts/filters.js';
import { counted, number } from '../parts/format.js';
import { jobActions, mayControl } from '../parts/job-actions.js';
import { explanation, jobHeading } from '../parts/job-heading.js';
import { jobTable } from '../parts/job-table.js';
import { h } from '../shell/dom.js';

export function arrayView({ job, explanation: why, tasks }, { id }, cluster) {
  const { running, waiting, finished, failed } = tasks.counts;
  const all = running + waiting + finished;
  const parts = { done: finished - failed, failed, running, waiting };
  return [
    jobHeading(
      `Array ${id} · ${counted(all, 'task')}`,
      job,
      null,
      mayControl(cluster, job) && jobActions('array', id, tasks.counts),
    ),
    job.state === 'PENDING' && explanation(why, cluster.now),
    h(
      'div.tally',
      { role: 'img', 'aria-label': `${number(finished)} of ${counted(all, 'task')} have finished` },
      Object.entries(parts).map(([kind, count]) => count > 0 && h('span', { class: kind, '--count': count })),
    ),
    tabs('state', 'States', [
      { value: '', name: 'All', count: all },
      { value: 'running', name: 'Running', count: running },
      { value: 'waiting', name: 'Waiting', count: waiting },
      { value: 'finished', name: 'Finished', count: finished },
      { value: 'failed', name: 'Failed', count: failed },
    ]),
    h(
      'div.card',
      tasks.jobs.length ? jobTable(tasks.jobs, cluster.now, { sortable: true }) : empty('No task is in this state'),
    ),
    pager(tasks.page, tasks.jobs.length),
  ];
}
