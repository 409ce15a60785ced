// Small outlines that say again what a colour says.
import { h } from '../shell/dom.js';

const RING = 'M8 1.75a6.25 6.25 0 1 0 .01 0z';
const PATHS = {
  running: 'M5 3l8 5-8 5z',
  waiting: `${RING}M8 4.5V8l2.5 1.5`,
  paused: 'M5.5 3.5v9M10.5 3.5v9',
  done: 'M3 8.5l3.5 3.5L13 4.5',
  failed: 'M4 4l8 8M12 4l-8 8',
  stopped: `${RING}M3.7 12.3l8.6-8.6`,
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.4v.1',
  slow: 'M2 4.5l4.5 4.5 2.5-2.5 5 5M14 7.5v4h-4',
  idle: RING,
  leave: 'M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3',
  theme: `${RING}M8 2v12M10 2.5v11M12 3.5v9`,
};

export function icon(name) {
  return h('svg.icon', { viewBox: '0 0 16 16', 'aria-hidden': 'true' }, h('path', { d: PATHS[name] }));
}

/** A state in a word, with its outline and its colour. */
export function badge(kind, word) {
  return h('span.badge', { class: kind }, icon(kind), word);
}
