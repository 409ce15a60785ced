// One node: its state, what is allocated on it, and to whom.
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';
import { capitalised, memory, number } from './format.js';
import { badge } from './icons.js';
import { jobLink } from './job-words.js';
import { fraction, RESOURCES, resourceBar } from './meter.js';

const BADGES = { BUSY: 'running', IDLE: 'idle', OFF: 'stopped', OUT: 'warning' };
/** More than so many GPUs get a bar, as CPUs do. */
const MAX_SLOTS = 16;

export function nodeCard(node, { brief = false } = {}) {
  return h(
    'li.node',
    { key: node.name, class: node.condition.toLowerCase() },
    h(
      'header',
      h('a.plain', { href: link('jobs', { node: node.name }), title: `The jobs on ${node.name}` }, node.name),
      badge(BADGES[node.condition], capitalised(node.state)),
    ),
    node.note && h('p.note', node.note),
    h(
      'div.gauges',
      RESOURCES.map(resource => node.use[resource.key].total > 0 && gauge(resource, node)),
    ),
    !brief && [tenants(node), h('footer', details(node))],
  );
}

function gauge(resource, node) {
  const amounts = node.use[resource.key];
  return [
    h('span', resource.name),
    resource.key === 'gpus' && amounts.total <= MAX_SLOTS ? slots(node) : resourceBar(resource, amounts),
    h('span.amount', { 'aria-hidden': 'true' }, fraction(resource, amounts)),
  ];
}

function slots({ use, busyGpus }) {
  const label = `GPUs: ${use.gpus.used} of ${use.gpus.total} allocated${busyGpus.length ? `, numbers ${busyGpus.join(', ')}` : ''}`;
  return h(
    'span.slots',
    { role: 'img', 'aria-label': label, title: label },
    Array.from({ length: use.gpus.total }, (_, index) => h('span', { class: busyGpus.includes(index) && 'taken' })),
  );
}

function tenants({ name, jobs, jobCount }) {
  return h(
    'ul.tenants',
    jobs.map(job => h('li', { key: job.id }, jobLink(job), h('span.muted', job.user))),
    jobCount > jobs.length &&
      h('li', h('a', { href: link('jobs', { node: name }) }, `and ${number(jobCount - jobs.length)} more`)),
  );
}

function details({ partitions, gpuModels, load, freeMemoryMiB }) {
  const vitals = load == null ? [] : [`load ${load.toFixed(1)}`, `${memory(freeMemoryMiB)} free`];
  return [partitions.join(', '), ...gpuModels, ...vitals].filter(Boolean).join(' · ');
}
