// Numbers, sizes and times as people read them, in the browser's time zone.

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const CLOCK = new Intl.DateTimeFormat('en-GB', { hour: '2-digit', minute: '2-digit' });
const DAY = new Intl.DateTimeFormat('en-GB', { weekday: 'short', day: 'numeric', month: 'short' });
const FULL = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });
const SIZE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
const TIME_UNITS = [
  [86_400, 'd'],
  [3_600, 'h'],
  [60, 'min'],
  [1, 's'],
];

export const MIB = 2 ** 20;

export function number(value) {
  if (value > 0 && value < 0.05) return '<0.1';
  return (value < 100 ? TENTHS : WHOLE).format(value);
}

export function counted(count, thing, things = `${thing}s`) {
  return `${number(count)} ${count === 1 ? thing : things}`;
}

export function percent(part, whole) {
  return `${whole ? Math.round((100 * part) / whole) : 0}%`;
}

export function bytes(count) {
  const power = Math.max(
    0,
    SIZE_UNITS.findLastIndex((_, each) => count >= 1024 ** each),
  );
  return `${number(count / 1024 ** power)} ${SIZE_UNITS[power]}`;
}

export function memory(mebibytes) {
  return mebibytes ? bytes(mebibytes * MIB) : '0';
}

/** The two largest units, as in `2 h 5 min`. */
export function span(seconds) {
  const first = TIME_UNITS.findIndex(([length]) => seconds >= length);
  if (first < 0) return '0 s';
  const [[large, largeName], [small, smallName] = [1]] = TIME_UNITS.slice(first);
  const rest = Math.floor((seconds % large) / small);
  return `${Math.floor(seconds / large)} ${largeName}${rest ? ` ${rest} ${smallName}` : ''}`;
}

/** The same without seconds, once it is a minute: lists would never be still. */
export function roughSpan(seconds) {
  return span(seconds < 60 ? seconds : seconds - (seconds % 60));
}

export function clock(time) {
  return CLOCK.format(new Date(time));
}

export function day(time) {
  return DAY.format(new Date(time));
}

/** With its day, unless that is today. */
export function moment(time, now) {
  return day(time) === day(now) ? clock(time) : `${day(time)} ${clock(time)}`;
}

export function fullMoment(time) {
  return FULL.format(new Date(time));
}

export function ago(time, now) {
  return `${roughSpan((now - Date.parse(time)) / 1000)} ago`;
}

/** Such as `8 CPUs · 32 GiB · 2 GPUs`. */
export function size({ nodes, cpus, memoryMiB, gpus }) {
  return [
    nodes > 1 && counted(nodes, 'node'),
    counted(cpus, 'CPU'),
    memoryMiB && memory(memoryMiB),
    gpus && counted(gpus, 'GPU'),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function capitalised(word) {
  return word[0].toUpperCase() + word.slice(1).toLowerCase().replaceAll('_', ' ');
}
