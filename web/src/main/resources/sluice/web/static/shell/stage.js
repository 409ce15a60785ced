// Shows one page and keeps it fresh, or says why it cannot. A page is
// { load(route, signal), title(route), view(data, route, cluster), leastPauseMs? }.
import { PAGES } from '../pages/pages.js';
import { failed, loading, loggedOut, noSuchPage } from '../parts/blank.js';
import { clock } from '../parts/format.js';
import { Failure, get } from './api.js';
import { h, render } from './dom.js';
import { showMasthead } from './masthead.js';

const LEAST_PAUSE_MS = 400;
/** Elapsed times, loads and forecasts change without an event. */
const LONGEST_PAUSE_MS = 10_000;
/** A page rests so many times as long as its answer took, which keeps open tabs from occupying the server. */
const PAUSE_PER_COST = 8;
const LOADING_SHOWN_AFTER_MS = 200;

const main = document.getElementById('page');
let visit;
let cluster;
let connected = true;

export function open(route) {
  const before = visit;
  before?.requests.abort();
  clearTimeout(before?.timer);
  const page = PAGES.get(route.id ? `${route.section}/ID` : route.section);
  const place = `${route.section}/${route.id}`;
  const samePlace = before?.place === place;
  const opened = {
    route,
    page,
    place,
    requests: new AbortController(),
    takesFocus: before && !samePlace,
    restsUntil: 0,
  };
  visit = opened;
  if (!page) return show(noSuchPage());
  main.ariaBusy = 'true';
  if (!samePlace) setTimeout(() => visit === opened && !opened.shown && show(loading()), LOADING_SHOWN_AFTER_MS);
  load(opened);
}

/** Loads the page again, as soon as it has rested. */
export function refresh() {
  if (!visit.page) return;
  if (visit.loading) visit.outdated = true;
  else loadIn(visit.restsUntil - performance.now());
}

export function setConnected(value) {
  connected = value;
  showTrouble();
}

function loadIn(delayMs) {
  clearTimeout(visit.timer);
  visit.timer = setTimeout(() => document.hidden || load(visit), delayMs);
}

async function load(mine) {
  const { page, route, requests } = mine;
  const began = performance.now();
  Object.assign(mine, { loading: true, outdated: false });
  const outcome = await Promise.all([get('cluster', {}, requests.signal), page.load(route, requests.signal)]).catch(
    error => error,
  );
  if (mine !== visit) return;
  if (outcome instanceof Error) showFailure(outcome instanceof Failure ? outcome : new Failure(0, outcome.message));
  else showData(...outcome);
  showTrouble();
  main.ariaBusy = 'false';
  const leastMs = mine.failure ? LEAST_PAUSE_MS : (page.leastPauseMs ?? LEAST_PAUSE_MS);
  const costMs = performance.now() - began;
  // One slow answer, such as a server's first, is no reason to fall behind.
  const pauseMs = Math.max(leastMs, PAUSE_PER_COST * Math.min(costMs, mine.costMs ?? 0));
  Object.assign(mine, { costMs, loading: false, restsUntil: performance.now() + pauseMs });
  loadIn(mine.outdated ? pauseMs : Math.max(pauseMs, LONGEST_PAUSE_MS));
}

function showData(about, data) {
  cluster = { ...about, now: Date.parse(about.now) };
  Object.assign(visit, { failure: null, dataFrom: Date.now() });
  document.title = `${visit.page.title(visit.route)} · ${cluster.name} · Sluice`;
  show(visit.page.view(data, visit.route, cluster));
}

/** What was shown stays while the server is away, but not once it has refused. */
function showFailure(failure) {
  visit.failure = failure;
  if (failure.status === 401) cluster = null;
  if (visit.dataFrom && isPassing(failure)) return;
  visit.dataFrom = null;
  show(failure.status === 401 ? loggedOut() : failed(failure, () => open(visit.route)));
}

function isPassing({ status }) {
  return status === 0 || status === 429 || status >= 500;
}

function show(content) {
  visit.shown = true;
  render(main, h('div.sheet', { key: visit.place }, content));
  if (!visit.takesFocus) return;
  visit.takesFocus = false;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function showTrouble() {
  const { failure, dataFrom } = visit;
  const live = connected && !(failure && isPassing(failure));
  showMasthead({ cluster, live });
  render(
    document.getElementById('trouble'),
    !live &&
      dataFrom &&
      h(
        'p',
        h('strong', failure?.status ? failure.message : 'The connection to the cluster is lost.'),
        failure ? ` This is how things stood at ${clock(dataFrom)}.` : '',
        ' Trying again…',
      ),
  );
}
