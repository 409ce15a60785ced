// The InfiniBand fabric: a drawing, the faulty cables, and the ports of one switch.
import { empty } from '../parts/blank.js';
import { fabricDrawing } from '../parts/fabric-drawing.js';
import { filterBar, searchBox } from '../parts/filters.js';
import { counted, number } from '../parts/format.js';
import { badge } from '../parts/icons.js';
import { card, heading, table } from '../parts/layout.js';
import { get } from '../shell/api.js';
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';

const STATES = {
  UP: ['done', 'Up'],
  DEGRADED: ['slow', 'Degraded'],
  DOWN: ['failed', 'Down'],
  CUT_OFF: ['stopped', 'Cut off'],
};
const STATE = { name: 'State', cell: cable => badge(...STATES[cable.state]) };
const RATE = { name: 'Rate', class: 'wide-only', cell: cable => cable.rate };

export const fabric = {
  title: () => 'Fabric',
  leastPauseMs: 2_000,
  load: ({ filters }, signal) => get('dashboard/fabric', filters, signal),
  view(map, { filters }) {
    const trouble = map.trouble && h('p.explanation', map.trouble);
    if (!map.switches.length) return [heading('Fabric'), trouble, h('div.card', nothing(map))];
    const sizes = [
      counted(map.switches.length, 'switch', 'switches'),
      counted(map.hosts, 'host'),
      counted(map.cables, 'cable'),
    ];
    return [
      heading(
        'Fabric',
        h(
          'p.muted',
          sizes.join(' · '),
          ' ',
          map.faultCount ? badge('warning', `${number(map.faultCount)} faulty`) : badge('done', 'All up'),
        ),
      ),
      trouble,
      filterBar(
        searchBox('Find a switch or a host by its name'),
        h('span.muted', { role: 'status' }, filters.q && !map.chosen && 'Nothing has that name.'),
      ),
      h('div.card', fabricDrawing(map)),
      h('div.halves', map.chosen && ports(map), map.faultCount > 0 && faults(map)),
    ];
  },
};

function nothing({ watched }) {
  return watched
    ? empty('No switch has been found')
    : empty(
        'No fabric is being watched',
        'On a machine with InfiniBand, start the cluster with ',
        h('code', 'sluice up --fabric'),
        '.',
      );
}

function end({ name, port }) {
  return [h('a', { href: link('fabric', { q: name }) }, h('bdi', name)), h('span.muted', ` port ${port}`)];
}

function cableKey({ near }) {
  return `${near.guid} ${near.port}`;
}

function ports({ switches, chosen }) {
  const { name, level, reachable } = switches[chosen.index];
  return card(
    `Switch ${name}`,
    reachable ? h('span.muted', `Level ${level}`) : badge('failed', 'Unreachable'),
    table(
      'cables',
      [
        { name: 'Port', cell: cable => cable.near.port },
        { name: 'Leads to', cell: cable => end(cable.far) },
        RATE,
        STATE,
      ],
      chosen.links,
      cableKey,
    ),
  );
}

function faults({ faults: shown, faultCount }) {
  return card(
    'Faulty cables',
    faultCount > shown.length && h('span.muted', `The first ${shown.length}`),
    table(
      'cables',
      [{ name: 'From', cell: cable => end(cable.near) }, { name: 'To', cell: cable => end(cable.far) }, RATE, STATE],
      shown,
      cableKey,
    ),
  );
}
