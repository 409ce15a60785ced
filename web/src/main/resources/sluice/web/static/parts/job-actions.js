// Cancel, hold, release and requeue. The server decides who may; these only leave out what it would refuse.
import { jobPath, post } from '../shell/api.js';
import { h } from '../shell/dom.js';
import { confirm, toast } from './dialogs.js';

/** `applies` takes how many of the records run, wait (the held among them too), are held and have finished. */
const ACTIONS = [
  {
    verb: 'Hold',
    done: 'is held',
    applies: ({ waiting, held }) => waiting > held,
    consequence: 'What has not started stays in the queue until it is released.',
  },
  {
    verb: 'Release',
    done: 'is released',
    applies: ({ held }) => held > 0,
    consequence: 'It will start as soon as its turn comes.',
  },
  {
    verb: 'Requeue',
    done: 'is requeued',
    dangerous: true,
    applies: ({ running, finished }) => running + finished > 0,
    consequence:
      'Whatever runs or has finished starts again from the beginning of its script. Its output may be overwritten.',
  },
  {
    verb: 'Cancel',
    done: 'is cancelled',
    dangerous: true,
    applies: ({ running, waiting }) => running + waiting > 0,
    consequence: 'Whatever runs is stopped, and whatever waits will not start.',
  },
];

export function mayControl(cluster, job) {
  return cluster.administrator || cluster.uid === job.uid;
}

/** `noun` is `job` or `array`. */
export function jobActions(noun, id, counts) {
  return h(
    'div.actions',
    ACTIONS.filter(action => action.applies(counts)).map(action =>
      // Hold and Release take each other's place, and the focus with it.
      h('button', { key: keyOf(action, counts), onclick: () => ask(action, noun, id) }, action.verb),
    ),
  );
}

function keyOf({ verb }, { waiting, held }) {
  return verb === 'Release' && waiting === held ? 'Hold' : verb;
}

function ask({ verb, done, consequence, dangerous }, noun, id) {
  confirm({ question: `${verb} ${noun} ${id}?`, consequence, yes: `${verb} the ${noun}`, dangerous }, async () => {
    await post(`${jobPath(id)}/${verb.toLowerCase()}`);
    toast(`The ${noun} ${id} ${done}.`);
  });
}
