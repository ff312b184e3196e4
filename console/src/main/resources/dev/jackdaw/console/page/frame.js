// What surrounds every view: the navigation, and whatever stands between the user and live data.

import { html, nothing } from '/lit/lit-html.js';
import { linkTo } from './route.js';
import { icon, loading, placard } from './widgets.js';

/** @import {Cluster, Problem, State} from './api.js' */
/** @import {Route} from './route.js' */
/** @typedef {Problem['trouble']|'STOPPED'|'NO_TOKEN'|'BAD_LINK'} Trouble */

/**
 * @typedef {object} Screen
 * @property {Route} route
 * @property {Cluster|null} cluster
 * @property {unknown} view the last one received, which is stale if there is trouble
 * @property {Trouble|null} trouble
 * @property {string} message
 */

/** @type {Record<Trouble, {state: State, title: string, advice: string}>} */
const TROUBLES = {
  NOT_FOUND: { state: 'unknown', title: 'Not found', advice: 'It will appear here if it is created.' },
  FORBIDDEN: { state: 'blocked', title: 'You may not see this', advice: 'The console has only the rights of your kubeconfig.' },
  DISCONNECTED: { state: 'failed', title: 'The cluster cannot be reached', advice: 'The console keeps trying.' },
  FAILED: { state: 'failed', title: 'This could not be read', advice: 'The console keeps trying.' },
  STOPPED: { state: 'failed', title: 'The console has stopped', advice: 'Run jackdaw console again, and open its new link.' },
  NO_TOKEN: {
    state: 'blocked',
    title: 'This page needs its token',
    advice: 'Open the link that jackdaw console printed. Each run has a new one.',
  },
  BAD_LINK: { state: 'unknown', title: 'This link is not valid', advice: '' },
};

/**
 * @param {Screen} screen
 * @param {unknown} content
 */
export function frame(screen, content) {
  const { route, cluster, trouble } = screen;
  const isLive = !trouble || ['NOT_FOUND', 'FORBIDDEN', 'BAD_LINK'].includes(trouble);
  return html`
    <header class="bar">
      <span class="brand"><img src="/icon.svg" alt="" width="26" height="26" />Jackdaw</span>
      <nav aria-label="Views">${tab('instance', 'Instances', route)} ${tab('definition', 'Definitions', route)}</nav>
      ${cluster
        ? html`<span class="context" title=${cluster.server}>${cluster.context || cluster.server}</span>
            <span class="link-state ${isLive ? 'ready' : 'failed'}" role="status">
              ${icon(isLive ? 'ready' : 'failed')}${isLive ? 'Live' : 'Disconnected'}
            </span>`
        : nothing}
    </header>
    <div role="alert">${trouble && content ? staleBanner(trouble, screen.message) : nothing}</div>
    <main tabindex="-1" class=${trouble && content ? 'stale' : ''}>
      ${content ?? (trouble ? troublePlacard(trouble, screen.message) : loading())}
    </main>
  `;
}

/**
 * @param {string} subject
 * @param {string} label
 * @param {Route} route
 */
const tab = (subject, label, route) =>
  html`<a href=${linkTo(`${subject}s`)} aria-current=${route.view.startsWith(subject) ? 'page' : nothing}>${label}</a>`;

/**
 * @param {Trouble} trouble
 * @param {string} message
 */
function troublePlacard(trouble, message) {
  const { state, title, advice } = TROUBLES[trouble];
  return placard(state, title, html`${message ? html`<code>${message}</code>` : nothing}${advice}`);
}

/**
 * @param {Trouble} trouble
 * @param {string} message
 */
function staleBanner(trouble, message) {
  const { state, title, advice } =
    trouble === 'NOT_FOUND' ? { ...TROUBLES.NOT_FOUND, title: 'This has been deleted' } : TROUBLES[trouble];
  return html`<p class="banner ${state}">
    ${icon(state)}
    <span>
      <strong>${title}.</strong> What you see is out of date. ${advice}
      ${trouble === 'NOT_FOUND' ? nothing : html`<small>${message}</small>`}
    </span>
  </p>`;
}
