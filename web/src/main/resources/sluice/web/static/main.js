// Wires the shell: the address chooses a page, and the cluster's changes keep it fresh.
import { listen } from './shell/feed.js';
import { bindKeys } from './shell/keys.js';
import { showMasthead } from './shell/masthead.js';
import { onRoute } from './shell/route.js';
import { open, refresh, setConnected } from './shell/stage.js';
import { restoreTheme } from './shell/theme.js';

restoreTheme();
bindKeys();
onRoute(route => {
  showMasthead({ section: route.section });
  open(route);
});
listen({ changed: refresh, connected: setConnected });
