// <job-log job stream>: the end of a job's output, as it is written. It stays at the bottom unless the reader scrolls up.
import { address, jobPath, request } from '../shell/api.js';
import { h, render } from '../shell/dom.js';
import { bytes } from './format.js';

const KEPT_BYTES = 128 * 1024;
/** A job that writes faster than the page reads is caught up with after so many. */
const SKIP_AFTER_BYTES = 16 * KEPT_BYTES;
const DRAWING_PAUSE_MS = 100;
const RETRY_MS = 3_000;
const AT_BOTTOM_PX = 24;
// biome-ignore lint/suspicious/noControlCharactersInRegex: They are what it removes.
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

customElements.define(
  'job-log',
  class extends HTMLElement {
    #reading;
    #text = document.createTextNode('');
    #screen = Object.assign(document.createElement('pre'), { tabIndex: 0, role: 'region', ariaLabel: 'The log' });
    #remark = document.createElement('div');

    connectedCallback() {
      this.#screen.append(this.#text);
      this.append(this.#remark, this.#screen);
      document.addEventListener('visibilitychange', this.#restart);
      this.#restart();
    }

    disconnectedCallback() {
      document.removeEventListener('visibilitychange', this.#restart);
      this.#reading.abort();
    }

    #restart = () => {
      this.#reading?.abort();
      this.#reading = new AbortController();
      if (!document.hidden) this.#follow(this.#reading.signal);
    };

    async #follow(signal) {
      while (!signal.aborted) {
        try {
          if (await this.#readToEnd(signal)) return;
        } catch (failure) {
          if (signal.aborted) return;
          this.#say(failure.status ? failure.message : 'The log broke off. Trying again…');
          if (failure.status >= 400 && failure.status < 429 && failure.status !== 401) return;
          await pause(RETRY_MS);
        }
      }
    }

    /** False if it gave up reading to skip ahead. */
    async #readToEnd(signal) {
      const parameters = { stream: this.getAttribute('stream'), tail: KEPT_BYTES, follow: true };
      if (!this.#text.length) this.#say('Nothing has been written yet.');
      const response = await request(address(`${jobPath(this.getAttribute('job'))}/output`, parameters), { signal });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let cut = Number(response.headers.get('Sluice-Offset')) > 0;
      let kept = '';
      for (let read = 0; read < SKIP_AFTER_BYTES; await pause(DRAWING_PAUSE_MS)) {
        const { done, value } = await reader.read();
        if (done) {
          if (!kept) this.#say('The job wrote nothing here.');
          return true;
        }
        read += value.length;
        cut ||= read > KEPT_BYTES;
        kept = (kept + value).slice(-KEPT_BYTES);
        this.#say(cut && `Only the last ${bytes(KEPT_BYTES)} are shown.`);
        this.#show(asOnATerminal(cut ? kept.slice(kept.slice(0, -1).indexOf('\n') + 1) : kept));
      }
      await reader.cancel();
      return false;
    }

    #say(remark) {
      render(this.#remark, remark && h('p.legend', remark));
    }

    /** Only what differs is replaced, so that a selection survives. */
    #show(text) {
      const screen = this.#screen;
      const atBottom = screen.scrollHeight - screen.scrollTop - screen.clientHeight < AT_BOTTOM_PX;
      const before = this.#text.data;
      let same = 0;
      while (same < before.length && before[same] === text[same]) same++;
      this.#text.replaceData(same, before.length - same, text.slice(same));
      if (atBottom) screen.scrollTop = screen.scrollHeight;
    }
  },
);

/** Without colours, and with only the last state of a progress bar that redraws its line. */
function asOnATerminal(text) {
  return text
    .replace(ESCAPES, '')
    .split('\n')
    .map(line => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}

function pause(milliseconds) {
  return new Promise(resolve => setTimeout(resolve, milliseconds));
}
