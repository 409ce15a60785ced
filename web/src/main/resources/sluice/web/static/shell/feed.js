// Hears of the cluster's changes. A hidden tab hangs up, since a browser has few connections to share among its tabs.
import { address } from './api.js';

const RETRY_MS = 2_000;
/** Two heartbeats and a half. */
const SILENCE_MS = 38_000;

export function listen({ changed, connected }) {
  let source;
  let timer;

  function hangUp() {
    source?.close();
    clearTimeout(timer);
  }

  function connect() {
    hangUp();
    if (document.hidden) return;
    source = new EventSource(address('events', { summary: true }));
    source.onerror = lost;
    source.addEventListener('heartbeat', heard);
    for (const name of ['ready', 'changed', 'reset']) {
      source.addEventListener(name, () => {
        heard();
        changed();
      });
    }
    timer = setTimeout(lost, SILENCE_MS);
  }

  function heard() {
    connected(true);
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE_MS);
  }

  function lost() {
    hangUp();
    connected(false);
    // A stream does not tell why it failed, but the page's own request does.
    changed();
    timer = setTimeout(connect, RETRY_MS);
  }

  document.addEventListener('visibilitychange', connect);
  connect();
}
