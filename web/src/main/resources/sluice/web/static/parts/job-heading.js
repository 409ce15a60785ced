// The top of a job's page, or an array's.
import { h } from '../shell/dom.js';
import { moment } from './format.js';

const COMMAND = /((?:scontrol|scancel) [^)\n]*)/;
const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/g;

export function jobHeading(title, job, badge, actions) {
  return h('div.heading.job-heading', h('div', h('p.muted', title, ' ', badge), h('h1', h('bdi', job.name))), actions);
}

/** What `sluice why` says, with its commands set apart for copying. */
export function explanation(text, now) {
  const lines = text.replace(TIME, time => (Number.isNaN(Date.parse(time)) ? time : moment(time, now))).split('\n');
  return h(
    'section.explanation',
    { 'aria-label': 'Explanation' },
    lines.map(line =>
      h(
        'p',
        { class: line.startsWith(' ') && 'item' },
        line
          .trim()
          .split(COMMAND)
          .map((part, at) => (at % 2 ? h('code', part) : part)),
      ),
    ),
  );
}
