// Draws switches by level, with their hosts beneath them and the cables between them. A fault has a shape of its own.
import { h } from '../shell/dom.js';
import { link } from '../shell/route.js';
import { layOut, WIDTH } from './fabric-layout.js';
import { counted } from './format.js';

const LETTER_WIDTH = 7.2;
const ARCH = 0.12;
const MAX_ARCH = 90;
/** Beyond so many, a switch's hosts are one mark, and only the faulty ones have their own. */
const MAX_HOSTS_NAMED = 700;

export function fabricDrawing({ switches, trunks, allTrunks, chosen, hosts }) {
  const { boxes, named, height } = layOut(switches);
  const isChosen = index => index === chosen?.index;
  const cables = h(
    'g',
    { class: trunks.length > 100 && 'many' },
    trunks.toSorted(faultsLast).map(trunk =>
      h(
        'path.trunk',
        {
          class: [trunk.worst, (isChosen(trunk.from) || isChosen(trunk.to)) && 'chosen'],
          d: path(boxes[trunk.from], boxes[trunk.to]),
        },
        h('title', `${switches[trunk.from].name} – ${switches[trunk.to].name}: ${counted(trunk.cables, 'cable')}`),
      ),
    ),
  );
  const devices = h(
    'g',
    switches.map((chip, index) =>
      h(
        'g',
        { key: chip.name },
        switchMark(chip, boxes[index], named, isChosen(index)),
        hostMarks(chip.hosts, boxes[index], hosts <= MAX_HOSTS_NAMED),
      ),
    ),
  );
  return [
    h(
      'div.fabric',
      h(
        'svg',
        { viewBox: `0 0 ${WIDTH} ${height}`, role: 'group', 'aria-label': 'Switches by level' },
        // A few cables can be followed across the switches; many would hide them.
        allTrunks ? [cables, devices] : [devices, cables],
      ),
    ),
    h(
      'p.legend.padded',
      'The dots under a switch are its hosts. A dashed cable or a cross is down; a dotted cable or a ring is degraded. ',
      allTrunks
        ? 'Choose a switch to see its ports.'
        : 'Only faulty cables are drawn, and those of the switch that you choose.',
    ),
  ];
}

function faultsLast(one, other) {
  return (one.worst !== 'UP') - (other.worst !== 'UP');
}

function path(from, to) {
  if (from.y === to.y) {
    const edge = from.y - from.height / 2;
    return `M${from.x} ${edge}Q${(from.x + to.x) / 2} ${edge - Math.min(MAX_ARCH, 20 + ARCH * Math.abs(from.x - to.x))} ${to.x} ${edge}`;
  }
  const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
  return `M${upper.x} ${upper.y + upper.height / 2}L${lower.x} ${lower.y - lower.height / 2}`;
}

/** Hundreds of them would be too many stops for the Tab key; the search box reaches each. */
function switchMark({ name, reachable, faults }, { x, y, width, height }, named, chosen) {
  const about = reachable ? faults > 0 && counted(faults, 'faulty cable') : 'unreachable';
  const letters = Math.floor(width / LETTER_WIDTH) - (about ? 3 : 1);
  const label = [about && '!', named && (name.length > letters ? `…${name.slice(1 - letters)}` : name)]
    .filter(Boolean)
    .join(' ');
  return h(
    'a.switch',
    {
      href: link('fabric', { q: chosen ? null : name }),
      tabindex: !named && -1,
      class: about && 'faulty',
      'aria-current': chosen && 'true',
    },
    h('title', about ? `${name}: ${about}` : name),
    h('rect', { x: x - width / 2, y: y - height / 2, width, height, rx: height / 5 }),
    label && h('text', { x, y }, label),
  );
}

function hostMarks(hosts, box, named) {
  const { hostPitch: pitch, hostsPerRow } = box;
  const left = box.x - ((Math.min(hosts.length, hostsPerRow) - 1) * pitch) / 2;
  const marks = hosts.map((host, index) => ({
    ...host,
    d: shape(
      host.state,
      left + (index % hostsPerRow) * pitch,
      box.y + box.height / 2 + pitch * (0.8 + Math.floor(index / hostsPerRow)),
      pitch * 0.32,
    ),
  }));
  const { own = [], merged = [] } = Object.groupBy(marks, ({ state }) => (named || state !== 'UP' ? 'own' : 'merged'));
  return [
    merged.length > 0 && h('path.host.UP', { d: merged.map(({ d }) => d).join('') }),
    own.map(({ name, state, d }) => h('path.host', { class: state, d }, h('title', name))),
  ];
}

function shape(state, x, y, radius) {
  const across = 2 * radius;
  return state === 'UP' || state === 'DEGRADED'
    ? `M${x} ${y - radius}a${radius} ${radius} 0 1 0 .01 0z`
    : `M${x - radius} ${y - radius}l${across} ${across}m0 ${-across}l${-across} ${across}`;
}
