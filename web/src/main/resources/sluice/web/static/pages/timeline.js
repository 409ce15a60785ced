// What runs now and until when, and what the scheduler has planned to follow.
import { empty } from '../parts/blank.js';
import { chip, choice, filterBar, searchBox, tabs } from '../parts/filters.js';
import { clock, counted, day, moment, number, size } from '../parts/format.js';
import { isFolded, jobLink } from '../parts/job-words.js';
import { heading } from '../parts/layout.js';
import { get } from '../shell/api.js';
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';

const HOUR_MS = 3_600_000;
/** How far ahead the page may look, and the hours between its marks. */
const SCALES = [
  { hours: 1, step: 0.25 },
  { hours: 4, step: 1 },
  { hours: 12, step: 3 },
  { hours: 48, step: 12 },
  { hours: 168, step: 48 },
];
/** The part of the width that lies before now. */
const PAST = 0.15;

export const timeline = {
  title: () => 'Timeline',
  load: ({ filters: { hours, ...filters } }, signal) => get('dashboard/timeline', filters, signal),
  view(plan, { filters }, { now }) {
    const groups = [
      {
        name: 'Running',
        kind: 'running',
        count: plan.running.count,
        bars: plan.running.first.map(job => runningBar(job, now)),
      },
      { name: 'Planned', kind: 'planned', count: plan.planned.count, bars: plan.planned.first.map(plannedBar) },
      {
        name: 'Reservations',
        kind: 'reserved',
        count: plan.reservations.length,
        bars: plan.reservations.map(reservationBar),
      },
    ].filter(group => group.bars.length > 0);
    const scale = SCALES.find(({ hours }) => String(hours) === filters.hours) ?? fitting(groups, now);
    return [
      heading(
        'Timeline',
        tabs('hours', 'How far ahead', [
          { value: '', name: 'Fit' },
          ...SCALES.map(({ hours }) => ({ value: String(hours), name: hours < 48 ? `${hours} h` : `${hours / 24} d` })),
        ]),
      ),
      filterBar(
        searchBox('Search by name or id'),
        choice('user', plan.users),
        choice('partition', plan.partitions),
        chip('node'),
      ),
      h('div.card', groups.length ? chart(groups, scale, now) : empty('Nothing is running or planned')),
      h(
        'p.legend',
        'A bar ends at its job’s time limit. Jobs often end sooner, and the plan then moves up. ',
        plan.unplanned > 0 &&
          h(
            'a',
            { href: link('jobs', { ...filters, hours: null, state: 'waiting' }) },
            `${counted(plan.unplanned, 'waiting job has', 'waiting jobs have')} no start time yet.`,
          ),
      ),
    ];
  },
};

function limitMs(job) {
  return job.timeLimitSeconds ? job.timeLimitSeconds * 1000 : Infinity;
}

function runningBar(job, now) {
  return jobBar(job, job.nodes, Date.parse(job.started), now - job.elapsedSeconds * 1000 + limitMs(job));
}

function plannedBar({ job, nodes }) {
  const from = Date.parse(job.expectedStart);
  return jobBar(job, nodes, from, from + limitMs(job));
}

function jobBar(job, nodes, from, until) {
  const about = [
    isFolded(job) && `next of ${number(job.array.count)}`,
    job.user,
    size(job.allocated ?? job.requested),
    nodes,
  ];
  return { key: job.id, label: jobLink(job, 'row-link'), about: about.filter(Boolean).join(' · '), from, until };
}

function reservationBar({ name, nodes, from, until }) {
  return {
    key: name + from,
    label: h('bdi.name', name),
    about: nodes,
    from: Date.parse(from),
    until: Date.parse(until),
  };
}

/** The shortest that shows every planned start, and the end of half of the jobs. */
function fitting(groups, now) {
  const bars = groups.filter(({ kind }) => kind !== 'reserved').flatMap(group => group.bars);
  const ends = bars
    .map(({ until }) => until)
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const needed = Math.max(now, ends[ends.length >> 1] ?? now, ...bars.map(({ from }) => from));
  return SCALES.find(({ hours }) => now + hours * HOUR_MS >= needed) ?? SCALES.at(-1);
}

function chart(groups, scale, now) {
  const place = time => PAST + ((1 - PAST) * (time - now)) / (scale.hours * HOUR_MS);
  const ticks = marks(scale, now)
    .map(time => ({ time, at: place(time) }))
    .filter(({ at }) => at > 0.03 && at < 0.97);
  return h(
    'div.timeline',
    { '--now': PAST },
    h(
      'div.rules',
      { 'aria-hidden': 'true' },
      ticks.map(({ time, at }) =>
        h(
          'span',
          { '--at': at },
          Math.abs(at - PAST) > 0.09 && h('span', clock(time) === '00:00' ? day(time) : clock(time)),
        ),
      ),
      h('span.now', { '--at': PAST }, h('span', 'Now')),
    ),
    groups.map(({ name, kind, count, bars }) =>
      h(
        'section',
        { key: kind, class: kind },
        h('h2', name, h('span.count', count > bars.length ? `first ${bars.length} of ${number(count)}` : count)),
        h(
          'ul',
          bars.map(bar => row(bar, place, now)),
        ),
      ),
    ),
  );
}

/** Round times of the local day. */
function marks({ hours, step }, now) {
  const times = [];
  for (let hour = -48; hour < hours + 24; hour += step) times.push(new Date(now).setHours(0, hour * 60, 0, 0));
  return times;
}

function row({ key, label, about, from, until }, place, now) {
  const [left, right] = [from, until].map(time => Math.min(1, Math.max(0, place(time))));
  const times = `${moment(from, now)} – ${Number.isFinite(until) ? moment(until, now) : 'no time limit'}`;
  // The times stand where there is most room: in the bar, after it or before it.
  const side = right - left > 0.35 ? 'inside' : right < 0.65 ? 'after' : 'before';
  return h(
    'li',
    { key },
    h('div.who', label, h('small', about)),
    h(
      'div.track',
      { '--from': left, '--until': right },
      h('span.span', { class: [left === 0 && 'begun', right === 1 && 'open'] }),
      h('span.times', { class: side }, times),
    ),
  );
}
