// The small parts that several views share. lit-html puts every value into the page as text.

import { html, nothing, svg } from '/lit/lit-html.js';
import { choose } from './route.js';

/** @import {Command, Count, State} from './api.js' */

const TYPING_PAUSE_MILLIS = 150;
const COPIED_MILLIS = 1500;

/** Each state has its own shape and word, so that none depends on colour. */
const SHAPES = {
  ready: svg`<circle cx="8" cy="8" r="6.5"/><path d="m5.2 8.2 2 2 3.6-4"/>`,
  waiting: svg`<circle cx="8" cy="8" r="6.5"/><path d="M8 4.5V8l2.3 1.5"/>`,
  failed: svg`<path d="M8 1.8 14.8 13.7H1.2z"/><path d="M8 6.3v3.2M8 11.5v.1"/>`,
  blocked: svg`<rect x="3" y="7" width="10" height="7" rx="1.5"/><path d="M5.3 7V5a2.7 2.7 0 0 1 5.4 0v2"/>`,
  held: svg`<rect x="1.8" y="1.8" width="12.4" height="12.4" rx="3"/><path d="M6.3 5.5v5M9.7 5.5v5"/>`,
  excluded: svg`<circle cx="8" cy="8" r="6.5"/><path d="m3.5 12.5 9-9"/>`,
  deleting: svg`<path d="M2.5 4.3h11M6 4V2h4v2M4 4.5l.6 9.5h6.8l.6-9.5"/>`,
  unknown: svg`<circle cx="8" cy="8" r="6.5"/><path d="M6.2 6.3a1.8 1.8 0 1 1 1.8 2v.6M8 11.3v.1"/>`,
};

/** @param {State} state */
export const icon = (state) => html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true">${SHAPES[state]}</svg>`;

/**
 * @param {State} state
 * @param {string} label
 */
export const badge = (state, label = capitalized(state)) => html`<span class="badge ${state}">${icon(state)}${label}</span>`;

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} value */
export const figure = (value) => value.toLocaleString('en');

/** @param {Count[]} counts */
export const sumOf = (counts) => counts.reduce((sum, { count }) => sum + count, 0);

/**
 * The shares of the states. It only repeats the figures beside it.
 * @param {Count[]} counts
 */
export const shares = (counts) =>
  html`<span class="shares" aria-hidden="true">
    ${counts.map(({ state, count }) => html`<span class=${state} .style=${`flex-grow: ${count}`}></span>`)}
  </span>`;

/** @param {string} time */
export function age(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (Number.isNaN(minutes)) return nothing;
  let text = minutes < 1 ? 'just now' : `${minutes} min ago`;
  if (minutes >= 120) text = `${Math.floor(minutes / 60)} h ago`;
  if (minutes >= 2880) text = `${Math.floor(minutes / 1440)} days ago`;
  return html`<time datetime=${time} title=${time}>${text}</time>`;
}

/**
 * Stands in for a view or a list that has nothing to show.
 * @param {State} state
 * @param {string} title
 * @param {unknown} text
 */
export const placard = (state, title, text) =>
  html`<div class="placard ${state}">
    ${icon(state)}
    <h2>${title}</h2>
    <p>${text}</p>
  </div>`;

export const loading = () =>
  html`<div class="placard" role="status"><span class="spinner"></span><p>Reading the cluster…</p></div>`;

/** @param {string[]} texts */
export const notices = (texts) =>
  texts.length ? html`<p class="notice">${icon('unknown')}<span>${texts.map((text) => html`<span>${text}</span>`)}</span></p>` : nothing;

/** @param {Command[]} list */
export const commands = (list) =>
  list.map(
    ({ purpose, line }) =>
      html`<div class="command">
        <span>${purpose}</span>
        <code title=${line}>${line}</code>
        <button
          type="button"
          aria-label="Copy the command: ${purpose}"
          aria-live="polite"
          @click=${(/** @type {Event} */ event) => copy(line, /** @type {HTMLElement} */ (event.currentTarget))}
        >
          Copy
        </button>
      </div>`,
  );

/**
 * @param {string} line
 * @param {HTMLElement} button
 */
async function copy(line, button) {
  await navigator.clipboard.writeText(line);
  button.textContent = 'Copied';
  setTimeout(() => (button.textContent = 'Copy'), COPIED_MILLIS);
}

let typing = 0;

/**
 * A handler that puts a field's value into the link, once the user pauses.
 * @param {string} param
 */
export const chooseAfterPause = (param) => (/** @type {Event} */ event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  clearTimeout(typing);
  typing = setTimeout(() => field.isConnected && choose({ [param]: field.value, page: '' }), TYPING_PAUSE_MILLIS);
};

/**
 * It takes any name, since a user who has rights in a namespace may be unable to list namespaces.
 * @param {string|undefined} chosen
 * @param {string[]} known
 */
export const namespaceField = (chosen, known = []) =>
  html`<input
      name="namespace"
      list="namespaces"
      aria-label="Namespace"
      placeholder="All namespaces"
      autocomplete="off"
      spellcheck="false"
      .value=${chosen ?? ''}
      @change=${(/** @type {Event} */ event) =>
        choose({ namespace: /** @type {HTMLInputElement} */ (event.target).value.trim(), page: '' })}
    />
    <datalist id="namespaces">${known.map((name) => html`<option value=${name}></option>`)}</datalist>`;

/**
 * @param {string[]} headings
 * @param {unknown} rows
 */
export const table = (headings, rows) =>
  html`<table>
    <thead>
      <tr>
        ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
  </table>`;
