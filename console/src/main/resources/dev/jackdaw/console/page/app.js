// Keeps the page in step with its link and with the server.

import { render } from '/lit/lit-html.js';
import { definitionList, definitionPage } from './definitions.js';
import { frame } from './frame.js';
import { instancePage } from './instance.js';
import { instanceList } from './instances.js';
import { onKey } from './keyboard.js';
import { currentRoute, queryOf, takeToken } from './route.js';
import { follow } from './stream.js';

/** @import {Screen} from './frame.js' */
/** @import {Route} from './route.js' */
/** @import {Update} from './stream.js' */

const REDRAW_AGES_MILLIS = 10_000;

/** @type {Map<string, (view: never, params: Route['params']) => unknown>} */
const VIEWS = new Map(
  Object.entries({
    instances: instanceList,
    instance: instancePage,
    definitions: definitionList,
    definition: definitionPage,
  }),
);

/** @type {Screen} */
let screen = { route: currentRoute(), cluster: null, view: null, trouble: null, message: '' };
let connection = new AbortController();

/**
 * Routes with the same subject differ only in a filter or a selection.
 * @param {Route} route
 */
const subjectOf = ({ view, params }) =>
  params.name ? [view, params.kind, params.namespace, params.name].join('/') : view;

function draw() {
  const { route, view } = screen;
  const content = view ? VIEWS.get(route.view)?.(/** @type {never} */ (view), route.params) : null;
  render(frame(screen, content), document.body);
  document.title = `${route.params.name ?? (route.view === 'definitions' ? 'Definitions' : 'Instances')} · Jackdaw`;
}

/** @param {Update} update */
function receive(update) {
  if (update.type === 'frame') {
    const { cluster, view, problem } = update.frame;
    // The last view stays, marked as stale, unless the user may no longer see it.
    const kept = problem?.trouble === 'FORBIDDEN' ? null : screen.view;
    screen = { ...screen, cluster, view: view ?? kept, trouble: problem?.trouble ?? null, message: problem?.message ?? '' };
  } else if (update.type === 'lost') {
    screen = { ...screen, trouble: 'STOPPED', message: '' };
  } else if (update.type === 'rejected') {
    screen = { ...screen, trouble: 'BAD_LINK', message: update.message };
  } else {
    screen = { ...screen, view: null, trouble: 'NO_TOKEN', message: '' };
  }
  draw();
}

/** A browser opens at most six connections to a host, so only a visible tab holds one. */
function connect() {
  connection.abort();
  connection = new AbortController();
  const { view, params } = screen.route;
  if (!VIEWS.has(view)) {
    receive({ type: 'rejected', message: 'The console has no such view.' });
  } else if (!document.hidden) {
    follow(`/api/${view}${queryOf(params)}`, takeToken(), connection.signal, receive);
  }
}

function navigate() {
  takeToken();
  const route = currentRoute();
  const isNewSubject = subjectOf(route) !== subjectOf(screen.route);
  screen = isNewSubject ? { ...screen, route, view: null, trouble: null } : { ...screen, route };
  draw();
  connect();
  if (isNewSubject) document.querySelector('main')?.focus();
}

addEventListener('hashchange', navigate);
addEventListener('storage', connect);
addEventListener('keydown', onKey);
document.addEventListener('visibilitychange', connect);
setInterval(draw, REDRAW_AGES_MILLIS);
navigate();
