// The list of definitions, and the page of one.

import { repeat } from '/lit/directives/repeat.js';
import { html, nothing } from '/lit/lit-html.js';
import { linkTo, linkToInstance } from './route.js';
import {
  age,
  badge,
  capitalized,
  commands,
  figure,
  icon,
  loading,
  namespaceField,
  notices,
  placard,
  shares,
  sumOf,
  table,
} from './widgets.js';

/** @import {Address, DefinitionList, DefinitionPage, DefinitionRow, RevisionRow, RolloutStatus, State} from './api.js' */
/** @import {Route} from './route.js' */

/** @type {Record<NonNullable<DefinitionRow['phase']>, [State, string]>} */
const PHASES = {
  Progressing: ['waiting', 'Progressing'],
  Paused: ['held', 'Paused'],
  RollingBack: ['failed', 'Rolling back'],
  RolledBack: ['failed', 'Rolled back'],
  Complete: ['ready', 'Complete'],
};

/**
 * @param {DefinitionList} list
 * @param {Route['params']} params
 */
export const definitionList = (list, params) => html`
  <div class="page">
    <div class="heading">
      <h1>Definitions</h1>
      ${list.isForbidden ? nothing : html`<div class="filters">${namespaceField(params.namespace)}</div>`}
    </div>
    ${list.isForbidden ? nothing : notices(list.notices)}
    <section class="sheet" aria-busy=${list.isLoading}>
      ${list.rows.length
        ? table(
            ['State', 'Name', 'Kind', 'Instances', 'Revision', 'Rollout'],
            repeat(list.rows, (one) => one.reference, (one) => row(one, params, list.isLoading)),
          )
        : emptiness(list)}
    </section>
  </div>
`;

/** @param {DefinitionList} list */
function emptiness(list) {
  if (list.isForbidden) {
    return placard('blocked', 'You may not list definitions', html`You may still be able to see their <a href="#/instances">instances</a>.`);
  }
  return list.isLoading
    ? loading()
    : placard('excluded', 'No definitions yet', 'Apply a ResourceGraphDefinition or an XRD, and it appears here.');
}

/**
 * @param {DefinitionRow} one
 * @param {Route['params']} params
 * @param {boolean} isLoading
 */
function row(one, { namespace }, isLoading) {
  const none = one.hidesInstances ? badge('blocked', 'Forbidden') : html`<span class="quiet">${isLoading ? 'Reading…' : 'None'}</span>`;
  return html`<tr>
    <td>${badge(one.state)}</td>
    <th scope="row"><a class="row-link" href=${linkTo('definition', { name: one.reference, namespace })}>${one.name}</a></th>
    <td>${one.kind || '–'} ${one.isXrd ? html`<span class="tag">XRD</span>` : nothing}</td>
    <td class="wide">
      <span class="counts">
        ${one.counts.length ? shares(one.counts) : none}
        ${one.counts.map(({ state, count }) => html`<span class=${state}>${icon(state)}${figure(count)} ${state}</span>`)}
        ${one.held ? badge('held', `${figure(one.held)} held`) : nothing}
      </span>
    </td>
    <td>${one.revision || '–'}</td>
    <td>
      ${one.phase ? badge(...PHASES[one.phase]) : '–'}
      ${one.progress && one.phase !== 'Complete' ? `${figure(one.progress.there)} of ${figure(one.progress.total)}` : nothing}
    </td>
  </tr>`;
}

/**
 * @param {DefinitionPage|{isLoading: true}} page
 * @param {Route['params']} params
 */
export function definitionPage(page, { namespace }) {
  if ('isLoading' in page) return loading();
  const { summary } = page;
  return html`<div class="page">
    <div class="heading">
      <div>
        <p class="crumbs"><a href=${linkTo('definitions', { namespace })}>Definitions</a> / ${summary.kind}</p>
        <h1>${summary.name} ${badge(summary.state)}</h1>
      </div>
      <div class="filters">${namespaceField(namespace)}</div>
    </div>
    ${page.message ? html`<p class="reason ${summary.state}">${page.message}</p>` : nothing} ${notices(page.notices)}
    ${summary.resource && !summary.hidesInstances ? instanceTiles(summary, namespace) : nothing}
    ${summary.held ? held(page) : nothing}
    ${page.rollout && summary.revision ? [rollout(summary, page.rollout), revisions(page.revisions)] : nothing}
    ${summary.held ? nothing : held(page)}
  </div>`;
}

/**
 * @param {DefinitionRow} summary
 * @param {string|undefined} namespace
 */
const instanceTiles = ({ counts, resource: kind }, namespace) => html`
  <nav class="tiles" aria-label="Instances">
    <a href=${linkTo('instances', { kind, namespace })}><b>${figure(sumOf(counts))}</b><span>Instances</span></a>
    ${counts.map(
      ({ state, count }) =>
        html`<a class=${state} href=${linkTo('instances', { kind, namespace, state })}>
          <b>${figure(count)}</b><span>${icon(state)}${capitalized(state)}</span>
        </a>`,
    )}
  </nav>
`;

/** @param {Address} address */
const instanceLink = (address) =>
  html`<a href=${linkToInstance(address)}>${address.namespace ? `${address.namespace}/` : ''}${address.name}</a>`;

/**
 * @param {DefinitionRow} summary
 * @param {RolloutStatus} status
 */
const rollout = ({ phase, progress }, status) => html`
  <section class="sheet" id="rollout">
    <h2>Rollout ${phase ? badge(...PHASES[phase]) : nothing}</h2>
    <div class="padded">
      ${progress
        ? html`<label class="progress ${phase ? PHASES[phase][0] : ''}">
            <progress max=${progress.total} value=${progress.there}></progress>
            ${figure(progress.there)} of ${figure(progress.total)} on revision ${progress.revision}
          </label>`
        : nothing}
      <p>${status.message}</p>
      ${status.failures.map(({ address, reason }) => html`<p class="reason failed">${instanceLink(address)}: ${reason}</p>`)}
      ${commands(status.commands)}
    </div>
  </section>
`;

/** @param {RevisionRow[]|null} rows */
const revisions = (rows) => html`
  <section class="sheet" id="revisions">
    <h2>Revisions</h2>
    ${rows?.length
      ? table(['Revision', 'Role', 'Instances', 'Ready', 'Pinned', 'Changes', 'Created'], rows.map(revision))
      : html`<p class="padded quiet">${rows ? 'It has no revision yet.' : 'You may not list revisions.'}</p>`}
  </section>
`;

/** @param {RevisionRow} one */
const revision = ({ number, role, count, changes, created }) => html`
  <tr>
    <th scope="row">${number}</th>
    <td>${role ? html`<span class="tag">${role}</span>` : '–'}</td>
    ${[count?.instances, count?.ready, count?.pinned].map((value) => html`<td>${value === undefined ? '–' : figure(value)}</td>`)}
    <td class="wide"><code>${changes.join('  ') || '–'}</code></td>
    <td class="quiet">${age(created)}</td>
  </tr>
`;

/** @param {DefinitionPage} page */
function held({ held: rows, heldCommands, summary }) {
  const unlisted = summary.held - rows.length;
  return html`<section class="sheet" id="held">
    <h2>Held deletions ${summary.held ? badge('held', figure(summary.held)) : nothing}</h2>
    ${rows.length
      ? table(
          ['Object', 'Instance', 'Action', 'Cause'],
          rows.map(
            (one) =>
              html`<tr>
                <th scope="row">${one.object}</th>
                <td>${instanceLink(one.instance)}</td>
                <td><span class="tag">${one.reason}</span></td>
                <td class="wide">${one.cause}</td>
              </tr>`,
          ),
        )
      : nothing}
    <div class="padded">
      ${unlisted > 0 ? html`<p class="quiet">${figure(unlisted)} more are held than are shown.</p>` : nothing}
      ${summary.held
        ? nothing
        : html`<p class="quiet">${summary.hidesInstances ? 'You may not list its instances.' : 'Nothing waits for approval.'}</p>`}
      ${commands(heldCommands)}
    </div>
  </section>`;
}
