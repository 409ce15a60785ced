// Asks before a change, and says afterwards that it was made.
import { h, render } from '../shell/dom.js';

const TOAST_MS = 5_000;
let toastTimer;

/** Runs `change` if the user agrees. If it fails the question stays, with the reason. */
export function confirm({ question, consequence, yes, dangerous }, change) {
  const dialog = document.getElementById('question');

  async function agree() {
    draw({ busy: true });
    try {
      await change();
      dialog.close();
    } catch (failure) {
      draw({ failure });
    }
  }

  function draw({ busy, failure }) {
    render(
      dialog,
      h('h2', { id: 'question-title' }, question),
      h('p', consequence),
      h('p.refusal', { role: 'alert' }, failure?.message),
      h(
        'div.buttons',
        h('button', { autofocus: true, onclick: () => dialog.close() }, 'Go back'),
        h(
          'button',
          { class: dangerous ? 'danger' : 'primary', 'aria-disabled': busy && 'true', onclick: busy ? null : agree },
          yes,
        ),
      ),
    );
  }

  draw({});
  dialog.showModal();
}

export function toast(text) {
  const place = document.getElementById('toast');
  render(place, h('p', text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => render(place), TOAST_MS);
}
