// What was allocated over time, and to whom.
import { empty } from '../parts/blank.js';
import { tabs } from '../parts/filters.js';
import { number, percent, roughSpan } from '../parts/format.js';
import { userLink } from '../parts/job-words.js';
import { card, heading, table } from '../parts/layout.js';
import { bar, RESOURCES } from '../parts/meter.js';
import { layerColour } from '../parts/stacked-chart.js';
import { get } from '../shell/api.js';
import { h } from '../shell/dom.js';

const PERIODS = [
  { value: 'hour', name: 'Hour' },
  { value: 'day', name: 'Day' },
  { value: 'week', name: 'Week' },
  { value: 'month', name: '30 days' },
];
const HOURS = { cpus: 'CPU-hours', memory: 'GiB-hours', gpus: 'GPU-hours' };
const POWERS_OF_TWO = Array.from({ length: 40 }, (_, power) => 2 ** power);

export const usage = {
  title: () => 'Usage',
  leastPauseMs: 5_000,
  async load({ filters }, signal) {
    const of = async period => ({ period, ...(await get('dashboard/usage', { ...filters, period }, signal)) });
    const report = await of(filters.period ?? 'day');
    return !filters.period && isNew(report) ? of('hour') : report;
  },
  view(report, { filters }) {
    const resource = RESOURCES.find(({ key }) => key === filters.resource) ?? RESOURCES[0];
    return [
      heading('Usage', tabs('period', 'Periods', PERIODS, report.period)),
      card(
        `${resource.name} allocated`,
        tabs(
          'resource',
          'Resources',
          RESOURCES.map(({ key, name }) => ({ value: key, name })),
        ),
        report.total > 0
          ? chart(report, resource)
          : empty(`No job had any ${resource.key === 'memory' ? 'memory' : resource.name} in this period`),
      ),
      report.users.length > 0 && card('By user', null, users(report, resource)),
    ];
  },
};

/** What began within the hour would be a sliver on the chart of a day. */
function isNew({ times, layers }) {
  return layers.every(({ values }) => values.every((value, at) => value === 0 || times[at] > times.at(-1) - 3600));
}

function chart({ times, layers, capacity, total }, { key, name, format }) {
  const mean = (total / ((times.at(-1) - times[0]) / 3600)) * (key === 'memory' ? 1024 : 1);
  const summary = `On average ${format(mean)}${capacity ? ` of ${format(capacity)}, or ${percent(mean, capacity)}` : ''}.`;
  const plot = {
    times,
    format,
    ceiling: capacity,
    steps: key === 'memory' ? POWERS_OF_TWO : undefined,
    layers: layers.map(({ user, values }) => ({ name: user ?? 'Others', values })),
  };
  return h(
    'div.padded',
    h('p.legend', summary),
    h('stacked-chart', { role: 'img', 'aria-label': `${name} allocated over time. ${summary}`, '.plot': plot }),
  );
}

function users({ users: all, layers, total }, { key }) {
  const colour = ({ name }) => {
    const layer = layers.findIndex(({ user }) => user === name || user == null);
    return layer < 0 ? 'var(--line)' : layerColour(layer);
  };
  return table(
    'spenders',
    [
      { name: 'User', cell: user => [h('span.swatch', { '--colour': colour(user) }), userLink(user.name)] },
      {
        name: 'Share',
        class: 'share',
        cell: user => [
          percent(user.hours[key], total),
          bar({ used: user.hours[key], total }, `Share of ${HOURS[key]}`, key),
        ],
      },
      ...RESOURCES.map(each => ({
        name: HOURS[each.key],
        class: each.key === key ? 'number' : 'number wide-only',
        cell: user => number(user.hours[each.key]),
      })),
      { name: 'Jobs', class: 'number', cell: user => number(user.jobs) },
      { name: 'Mean wait', class: 'number wide-only', cell: user => roughSpan(user.meanWaitSeconds) },
    ],
    all,
    user => user.name,
  );
}
