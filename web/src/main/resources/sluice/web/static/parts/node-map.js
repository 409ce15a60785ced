// Many nodes at a glance: a square each, or one for a few neighbours, filled as far as it is allocated.
import { h } from '../shell/dom.js';
import { counted, percent } from './format.js';

/** The squares are for the pointer. The keyboard and screen readers get the same from the cards and their filters. */
export function nodeMap({ nodesPerCell, cells }, resource, linkTo) {
  return [
    h(
      'div.node-map',
      { 'aria-hidden': 'true', class: [resource.key, cells.length > 150 && 'dense'] },
      cells.map((cell, index) => {
        const { used, total } = cell.use[resource.key];
        const amount = total ? `${percent(used, total)} of ${resource.name} allocated` : `no ${resource.name}`;
        return h('a', {
          href: linkTo(index * nodesPerCell),
          tabindex: -1,
          title: `${cell.nodes}: ${amount}${cell.out ? `, ${cell.out} out of service` : ''}`,
          class: cell.out ? 'out' : !total && 'none',
          '--used': total ? used / total : 0,
        });
      }),
    ),
    h(
      'p.legend',
      `A square is ${counted(nodesPerCell, 'node')}, filled as far as its ${resource.name} ${resource.key === 'memory' ? 'is' : 'are'} allocated. A cross marks a node out of service.`,
    ),
  ];
}
