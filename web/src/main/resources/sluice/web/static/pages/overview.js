// The cluster at a glance: how full it is, who fills it, and what waits.
import { empty } from '../parts/blank.js';
import { counted, number, percent } from '../parts/format.js';
import { badge } from '../parts/icons.js';
import { jobTable } from '../parts/job-table.js';
import { userLink } from '../parts/job-words.js';
import { card, table } from '../parts/layout.js';
import { RESOURCES, resourceBar } from '../parts/meter.js';
import { nodeCard } from '../parts/node-card.js';
import { nodeMap } from '../parts/node-map.js';
import { get } from '../shell/api.js';
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';

export const overview = {
  title: () => 'Overview',
  load: (_, signal) => get('dashboard/summary', {}, signal),
  view: (summary, _, { now }) => [
    h('h1.unseen', 'Overview'),
    h(
      'div.tiles',
      jobsTile(summary),
      summary.machines && RESOURCES.map(resource => resourceTile(resource, summary.machines.use)),
    ),
    h(
      'div.columns',
      h('div.stack', jobLists(summary, now)),
      h('div.stack', summary.machines && machines(summary.machines), reasons(summary), users(summary)),
    ),
  ],
};

function jobsTile({ running, waiting }) {
  return h(
    'a.tile',
    { href: link('jobs') },
    h('span.label', 'Jobs'),
    h('span.figure', number(running.count), h('span.unit', ' running')),
    h('span.muted', `${number(waiting.count)} waiting`),
  );
}

function resourceTile(resource, use) {
  const gauge = use[resource.key];
  const { format } = resource;
  const free = Math.max(0, gauge.total - gauge.used - gauge.unavailable);
  return (
    gauge.total > 0 &&
    h(
      'a.tile',
      { href: link('nodes', { resource: resource.key }) },
      h('span.label', resource.name, h('span.muted', percent(gauge.used, gauge.total))),
      h('span.figure', format(gauge.used), h('span.unit', ` of ${format(gauge.total)}`)),
      resourceBar(resource, gauge),
      h(
        'span.muted',
        `${format(free)} free`,
        gauge.unavailable > 0 && ` · ${format(gauge.unavailable)} out of service`,
      ),
    )
  );
}

function jobLists({ running, waiting, finished }, now) {
  const list = (title, state, jobs, all) =>
    jobs.length > 0 &&
    card(title, h('a', { href: link('jobs', { state }) }, all), jobTable(jobs, now, { brief: true }));
  return [
    running.count + waiting.count === 0 &&
      card(
        'Queue',
        null,
        empty(
          'Nothing is running or waiting',
          'Try ',
          h('code', "sbatch --wrap 'sleep 60'"),
          ', and it will appear here.',
        ),
      ),
    list('Running', 'running', running.first, `All ${number(running.count)} running`),
    list('Waiting', 'waiting', waiting.first, `All ${number(waiting.count)} waiting`),
    list('Just finished', 'finished', finished, 'All finished'),
  ];
}

function machines({ count, cards, map, outages }) {
  return card(
    'Nodes',
    h('a', { href: link('nodes') }, count === 1 ? 'Details' : `All ${number(count)} nodes`),
    cards.length > 0
      ? h(
          'ul.node-list',
          cards.map(node => nodeCard(node, { brief: true })),
        )
      : [
          h(
            'div.padded',
            nodeMap(map, RESOURCES[0], offset => link('nodes', { offset })),
          ),
          h(
            'ul.lines',
            outages.map(outage =>
              h(
                'li',
                h(
                  'a.plain',
                  { href: link('nodes', { condition: 'out' }) },
                  badge('warning', counted(outage.count, 'node')),
                  ' ',
                  outage.note,
                ),
              ),
            ),
          ),
        ],
  );
}

function reasons({ reasons: all }) {
  return (
    all.length > 0 &&
    card(
      'Why jobs wait',
      null,
      h(
        'ul.lines',
        all.map(({ reason, text, count }) =>
          h('li', { key: reason }, h('a.plain', { href: link('jobs', { reason }) }, text), h('strong', number(count))),
        ),
      ),
    )
  );
}

function users({ users: all, machines: nodes }) {
  const amount = (name, key) => ({ name, class: 'number', cell: user => number(user[key]) });
  return (
    all.length > 0 &&
    card(
      'Users',
      h('a', { href: link('usage') }, 'Usage over time'),
      table(
        '',
        [
          { name: 'User', cell: user => userLink(user.name) },
          amount('Running', 'running'),
          amount('Waiting', 'waiting'),
          amount('CPUs', 'cpus'),
          nodes?.use.gpus.total !== 0 && amount('GPUs', 'gpus'),
        ],
        all,
        user => user.name,
      ),
    )
  );
}
