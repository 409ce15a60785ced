// One job: what it waits for or what became of it, what it asked for and used, and its log. An array's id leads to its tasks.
import { tabs } from '../parts/filters.js';
import { bytes, counted, fullMoment, MIB, memory, number, percent, size, span } from '../parts/format.js';
import { jobActions, mayControl } from '../parts/job-actions.js';
import { explanation, jobHeading } from '../parts/job-heading.js';
import '../parts/job-log.js';
import { isHeld, stateBadge, userLink } from '../parts/job-words.js';
import { card, facts, table } from '../parts/layout.js';
import { bar } from '../parts/meter.js';
import { address, get, jobPath } from '../shell/api.js';
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';
import { arrayView } from './array.js';

const MAX_STEPS = 50;

export const job = {
  title: ({ id }) => `Job ${id}`,
  async load({ id, filters }, signal) {
    const detail = await get(jobPath(id), { zone: Intl.DateTimeFormat().resolvedOptions().timeZone }, signal);
    if (String(detail.job.array?.id) !== id) return detail;
    return { ...detail, tasks: await get('dashboard/queue', { state: 'all', ...filters, array: id }, signal) };
  },
  view: (detail, route, cluster) => (detail.tasks ? arrayView : jobView)(detail, route, cluster),
};

function jobView(detail, { id, filters }, cluster) {
  const { job: it, steps, stepCount } = detail;
  const own = mayControl(cluster, it);
  return [
    jobHeading(`Job ${it.displayId}`, it, stateBadge(it), own && jobActions('job', id, counts(it))),
    explanation(detail.explanation, cluster.now),
    it.started
      ? h(
          'div.columns',
          h('div.stack', log(it, id, filters, own), steps.length > 1 && stepList(steps, stepCount)),
          h('div.stack', askedAndUsed(detail), details(it)),
        )
      : h('div.columns', details(it), h('div.stack', askedAndUsed(detail))),
  ];
}

function counts(it) {
  const pending = it.state === 'PENDING';
  return { held: +isHeld(it), waiting: +pending, running: +(!pending && !it.ended), finished: +it.ended };
}

function log(it, id, filters, own) {
  const remark = text => card('Log', null, h('p.legend.padded', text));
  if (!own) return remark('Only its owner and administrators can read it.');
  if (!it.stdout) return remark('The job is interactive: its output goes to the terminal that started it.');
  const separate = it.stderr !== it.stdout;
  const stream = separate && filters.stream === 'stderr' ? 'stderr' : 'stdout';
  return card(
    'Log',
    h(
      'span.tools',
      separate &&
        tabs('stream', 'Streams', [
          { value: 'stdout', name: 'Output' },
          { value: 'stderr', name: 'Errors' },
        ]),
      h('a', { href: address(`${jobPath(id)}/output`, { stream }), download: it[stream].split('/').pop() }, 'Download'),
    ),
    h('job-log', { key: `${stream} ${it.restarts}`, job: id, stream }),
  );
}

function askedAndUsed({ job: it, usage }) {
  const asked = it.allocated ?? it.requested;
  const measured = usage.totalMemoryBytes + usage.cpuSeconds > 0;
  const busyCpus = measured ? usage.cpuSeconds / Math.max(1, it.elapsedSeconds) : null;
  const rows = [
    { name: 'Time', kind: 'time', asked: it.timeLimitSeconds, used: it.elapsedSeconds, format: span },
    { name: 'CPUs', kind: 'cpus', asked: asked.cpus, used: busyCpus, format: number, how: 'mean' },
    {
      name: 'Memory',
      kind: 'memory',
      asked: asked.memoryMiB,
      used: measured ? usage.totalMemoryBytes / MIB : null,
      format: memory,
      how: 'peak',
    },
    asked.gpus > 0 && { name: 'GPUs', asked: asked.gpus, format: number },
  ];
  return card(
    it.started ? 'Asked for and used' : 'Asked for',
    null,
    table(
      'against',
      [
        { name: 'Resource', cell: row => row.name },
        { name: 'Asked', class: 'number', cell: row => (row.asked ? row.format(row.asked) : 'Not set') },
        it.started && {
          name: 'Used',
          class: 'number',
          cell: row =>
            row.used == null ? h('span.muted', 'Not measured') : [row.format(row.used), h('small', row.how)],
        },
        it.started && {
          name: 'Share',
          class: 'share',
          cell: row =>
            row.used != null &&
            row.asked > 0 && [
              percent(row.used, row.asked),
              bar({ used: row.used, total: row.asked }, `${row.name} used`, row.kind),
            ],
        },
      ],
      rows.filter(Boolean),
      row => row.name,
    ),
  );
}

function details(it) {
  const time = value => value && fullMoment(value);
  return card(
    'Details',
    null,
    facts([
      ['User', userLink(it.user)],
      [
        'Array',
        it.array &&
          h('a', { href: link('jobs', {}, String(it.array.id)) }, `Task ${it.array.task} of array ${it.array.id}`),
      ],
      ['Partition', it.partition],
      ['Account', it.account],
      ['QOS', it.qos],
      ['Size', `${size(it.allocated ?? it.requested)} · ${counted(it.requested.tasks, 'task')}`],
      ['Nodes', it.nodes && h('a', { href: link('nodes', { q: it.nodes }) }, it.nodes)],
      ['Reason', it.reason !== 'None' && it.reason],
      ['Dependency', it.dependency],
      ['Priority', !it.started && !it.ended && number(it.priority)],
      ['Restarts', it.restarts || null],
      ['Submitted', time(it.submitted)],
      ['Started', time(it.started)],
      ['Ended', it.ended && time(it.finished)],
      ['Comment', it.comment],
      ['Directory', h('code', it.directory)],
      ['Output', it.stdout && h('code', it.stdout)],
    ]),
  );
}

function stepList(steps, count) {
  return card(
    'Steps',
    count > MAX_STEPS && h('span.muted', `The first ${MAX_STEPS} of ${number(count)}`),
    table(
      'steps',
      [
        {
          name: 'Step',
          class: 'job',
          cell: step => (step.id === 'batch' ? 'The script' : [h('span.id', step.id), ' ', h('bdi', step.name)]),
        },
        { name: 'State', cell: stateBadge },
        { name: 'Nodes', class: 'wide-only', cell: step => step.nodes },
        { name: 'Time', class: 'number', cell: step => span(step.elapsedSeconds) },
        {
          name: 'Memory',
          class: 'number wide-only',
          cell: step => (step.usage.totalMemoryBytes ? bytes(step.usage.totalMemoryBytes) : '–'),
        },
      ],
      steps.slice(0, MAX_STEPS),
      step => step.id,
    ),
  );
}
