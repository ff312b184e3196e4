// The list of instances, Graphs and XRs.

import { repeat } from '/lit/directives/repeat.js';
import { html, nothing } from '/lit/lit-html.js';
import { choose, linkToInstance, linkWith } from './route.js';
import {
  age,
  badge,
  capitalized,
  chooseAfterPause,
  figure,
  icon,
  loading,
  namespaceField,
  notices,
  placard,
  sumOf,
  table,
} from './widgets.js';

/** @import {InstanceList, InstanceRow} from './api.js' */
/** @import {Route} from './route.js' */

/**
 * @param {InstanceList} list
 * @param {Route['params']} params
 */
export const instanceList = (list, params) => html`
  <div class="page">
    <div class="heading">
      <h1>Instances</h1>
      <div class="filters" role="search">
        <input
          type="search"
          name="search"
          aria-label="Search"
          aria-keyshortcuts="/"
          placeholder="Search  ( / )"
          autocomplete="off"
          spellcheck="false"
          .value=${params.search ?? ''}
          @input=${chooseAfterPause('search')}
        />
        ${kindField(list, params.kind ?? '')} ${namespaceField(params.namespace, list.namespaces)}
      </div>
    </div>
    ${notices(list.notices)} ${list.counts.length || params.state ? stateFilter(list, params.state ?? '') : nothing}
    <section class="sheet" aria-busy=${list.isLoading}>
      ${list.rows.length
        ? html`${table(
            ['State', 'Name', 'Namespace', 'Kind', 'Why', 'Created'],
            repeat(list.rows, (one) => linkToInstance(one.address), row),
          )}
          ${pager(list)}`
        : emptiness(list, params)}
    </section>
  </div>
`;

/**
 * @param {InstanceList} list
 * @param {string} chosen
 */
function kindField({ kinds }, chosen) {
  const choices = [{ resource: '', kind: 'All kinds' }, ...kinds];
  if (!choices.some(({ resource }) => resource === chosen)) choices.push({ resource: chosen, kind: chosen });
  return html`<select
    name="kind"
    aria-label="Kind"
    @change=${(/** @type {Event} */ event) => choose({ kind: /** @type {HTMLSelectElement} */ (event.target).value, page: '' })}
  >
    ${repeat(
      choices,
      ({ resource }) => resource,
      ({ resource, kind }) => html`<option value=${resource} .selected=${resource === chosen}>${kind}</option>`,
    )}
  </select>`;
}

/**
 * @param {InstanceList} list
 * @param {string} chosen
 */
const stateFilter = ({ counts }, chosen) => html`
  <nav class="tiles" aria-label="States">
    <a href=${linkWith({ state: '', page: '' })} aria-current=${chosen ? nothing : 'true'}>
      <b>${figure(sumOf(counts))}</b><span>All</span>
    </a>
    ${repeat(
      counts,
      ({ state }) => state,
      ({ state, count }) =>
        html`<a class=${state} href=${linkWith({ state, page: '' })} aria-current=${chosen === state ? 'true' : nothing}>
          <b>${figure(count)}</b><span>${icon(state)}${capitalized(state)}</span>
        </a>`,
    )}
  </nav>
`;

/** @param {InstanceRow} one */
const row = (one) => html`
  <tr>
    <td>${badge(one.state)}</td>
    <th scope="row"><a class="row-link" href=${linkToInstance(one.address)}>${one.address.name}</a></th>
    <td>${one.address.namespace || '–'}</td>
    <td>
      ${one.kind}
      ${one.revision ? html`<span class="tag">${one.isPinned ? 'pinned, ' : ''}revision ${one.revision}</span>` : nothing}
    </td>
    <td class="wide">${one.held ? badge('held', `${figure(one.held)} held`) : nothing} ${one.why}</td>
    <td class="quiet">${age(one.created)}</td>
  </tr>
`;

/** @param {InstanceList} list */
function pager({ page, pageSize, total, isLoading }) {
  const last = Math.min(page * pageSize, total);
  /** @type {(label: string, to: number, exists: boolean) => unknown} */
  const step = (label, to, exists) =>
    html`<a class="button" href=${exists ? linkWith({ page: String(to) }) : nothing} aria-disabled=${!exists}>${label}</a>`;
  return html`<nav class="pager" aria-label="Pages">
    <span>${figure((page - 1) * pageSize + 1)}–${figure(last)} of ${figure(total)}${isLoading ? ', and still reading…' : ''}</span>
    ${total > pageSize ? [step('Previous', page - 1, page > 1), step('Next', page + 1, last < total)] : nothing}
  </nav>`;
}

/**
 * @param {InstanceList} list
 * @param {Route['params']} params
 */
function emptiness(list, params) {
  if (list.isLoading) return loading();
  if (list.isForbidden) {
    return placard('blocked', 'You may not list instances here', 'Type a namespace in which you have rights into the field above.');
  }
  return params.search || params.state || params.kind || params.namespace
    ? placard('excluded', 'No instance matches', html`<a href="#/instances">Clear the filters</a>`)
    : placard('excluded', 'No instances yet', 'Apply an instance, a Graph or an XR, and it appears here.');
}
