// How much of something is in use. A gauge is { used, unavailable?, total }.
import { h } from '../shell/dom.js';
import { memory, number } from './format.js';

/** `key` is its gauge's name in what the server sends. */
export const RESOURCES = [
  { key: 'cpus', name: 'CPUs', format: number },
  { key: 'memory', name: 'Memory', format: memory },
  { key: 'gpus', name: 'GPUs', format: number },
];

export function bar({ used, unavailable = 0, total }, label, kind) {
  const share = part => (total ? Math.min(1, part / total) : 0);
  return h('span.meter', {
    class: kind,
    role: 'img',
    'aria-label': label,
    title: label,
    '--used': share(used),
    '--unavailable': share(unavailable),
  });
}

export function resourceBar({ key, name, format }, gauge) {
  const out = gauge.unavailable ? `, ${format(gauge.unavailable)} out of service` : '';
  return bar(gauge, `${name}: ${format(gauge.used)} of ${format(gauge.total)} allocated${out}`, key);
}

/** Such as `12 / 32 GiB`: a unit that both have is said once. */
export function fraction({ format }, { used, total }) {
  const [part, whole] = [format(used).split(' '), format(total).split(' ')];
  return `${part[1] === whole[1] ? part[0] : part.join(' ')} / ${whole.join(' ')}`;
}
