// The queue, and the jobs that have lately left it.
import { empty } from '../parts/blank.js';
import { chip, choice, filterBar, pager, searchBox, tabs } from '../parts/filters.js';
import { jobTable } from '../parts/job-table.js';
import { heading } from '../parts/layout.js';
import { get } from '../shell/api.js';
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';

const NARROWING = ['q', 'user', 'partition', 'node', 'reason', 'offset'];

export const jobs = {
  title: () => 'Jobs',
  load: ({ filters }, signal) => get('dashboard/queue', filters, signal),
  view(queue, { filters }, { now }) {
    const { running, waiting, held } = queue.counts;
    const ended = ['finished', 'failed'].includes(filters.state);
    return [
      heading(
        'Jobs',
        tabs('state', 'States', [
          { value: '', name: 'Active', count: running + waiting },
          { value: 'running', name: 'Running', count: running },
          { value: 'waiting', name: 'Waiting', count: waiting },
          { value: 'held', name: 'Held', count: held },
          { value: 'finished', name: 'Finished' },
          { value: 'failed', name: 'Failed' },
        ]),
      ),
      filterBar(
        searchBox('Search by name or id'),
        choice('user', queue.users),
        choice('partition', queue.partitions),
        chip('node'),
        chip('reason'),
      ),
      h('div.card', queue.jobs.length ? jobTable(queue.jobs, now, { sortable: !ended }) : nothing(filters, ended)),
      pager(queue.page, queue.jobs.length),
    ];
  },
};

function nothing(filters, ended) {
  if (NARROWING.some(name => filters[name]))
    return empty('No job matches', h('a', { href: link('jobs', { state: filters.state }) }, 'Clear the filters'));
  if (ended) return empty(`No job has ${filters.state} in the last week`, h('code', 'sacct'), ' lists older ones.');
  if (filters.state) return empty(`No job is ${filters.state}`);
  return empty('The queue is empty', 'Try ', h('code', "sbatch --wrap 'sleep 60'"), ', and it will appear here.');
}
