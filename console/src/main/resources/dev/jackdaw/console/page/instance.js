// One instance: its graph, and a panel about whatever is chosen in it.

import { repeat } from '/lit/directives/repeat.js';
import { html, nothing } from '/lit/lit-html.js';
import { graph } from './graph.js';
import { linkTo, linkToInstance, linkWith } from './route.js';
import { age, badge, commands, figure, icon } from './widgets.js';

/** @import {Card, ClusterEvent, InstancePage, Panel, ShownObject, State} from './api.js' */
/** @import {Route} from './route.js' */

const WHY_HIDDEN = {
  PLAIN: '',
  HOLDS_SECRET: 'This object may hold a Secret’s value, so those fields and the messages about it are redacted.',
  UNTRACED: 'No known graph accounts for this object, so any value could be a Secret’s. Values and messages are redacted.',
};

/** As in `db.status.phase = "Pending"`, which is how the server gives an expression's inputs. */
const READING = /^([\w.[\]"'-]+)(?: = (.*)| is not set)$/s;

/**
 * @param {InstancePage} page
 * @param {Route['params']} params
 */
export function instancePage({ address, kind, state, definition, drawing, panel }, params) {
  const { resource, namespace, name } = address;
  const chosen = drawing.cards.find(({ key }) => key === params.resource)?.key ?? '';
  return html`<div class="instance">
    <div class="heading">
      <div>
        <p class="crumbs">
          <a href="#/instances">Instances</a> /
          ${namespace ? html`<a href=${linkTo('instances', { namespace })}>${namespace}</a> /` : nothing}
          <a href=${linkTo('instances', { kind: resource })}>${kind}</a>
        </p>
        <h1>${name} ${badge(state)}</h1>
      </div>
      ${definition ? html`<a class="button" href=${linkTo('definition', { name: definition })}>Definition</a>` : nothing}
    </div>
    <div class="canvas">${graph(drawing, chosen)}</div>
    <aside aria-label="Details" aria-busy=${panel.key !== chosen} data-key=${panel.key}>${details(panel, drawing.cards)}</aside>
  </div>`;
}

/**
 * @param {string} title
 * @param {unknown} content
 */
const section = (title, content) => html`<section><h3>${title}</h3>${content}</section>`;

/**
 * @param {Panel} panel
 * @param {Card[]} cards
 */
const details = (panel, cards) => html`
  <header>
    <h2>${panel.title} ${badge(panel.state)}</h2>
    <p class="quiet">${panel.subject}</p>
    ${panel.opens ? html`<a class="button primary" href=${linkToInstance(panel.opens)}>Open its graph</a>` : nothing}
  </header>
  ${panel.details.length ? section(panel.state === 'ready' ? 'Notes' : 'Why', reasons(panel)) : nothing}
  ${panel.key ? nothing : causes(cards)}
  ${panel.itemCount ? section(`Objects (${figure(panel.itemCount)})`, items(panel)) : nothing}
  ${panel.inputs.length ? section('Depends on', panel.inputs.map(input)) : nothing}
  ${panel.commands.length ? section('Commands', commands(panel.commands)) : nothing}
  ${panel.object ? [section('Events', events(panel.object.events)), section('Object', yaml(panel.object))] : nothing}
`;

/** @param {Panel} panel */
const reasons = ({ details: lines, state }) =>
  lines.map((line) => {
    const [, path, value] = READING.exec(line) ?? [];
    if (path) return html`<p class="reading"><code>${path}</code>${value ? html` = <code><b>${value}</b></code>` : ' is not set'}</p>`;
    const parts = line.split(/(\$\{.*?\})(?=[\s.,:]|$)/s);
    return html`<p class="reason ${state}">${parts.map((part, i) => (i % 2 ? html`<code>${part}</code>` : part))}</p>`;
  });

/**
 * The resources to look at first. A blocked one only follows from these.
 * @param {Card[]} cards
 */
function causes(cards) {
  const rows = cards
    .filter(({ key, state }) => key && ['failed', 'held', 'waiting', 'deleting'].includes(state))
    .map(({ key, title, state }) => item(title, state, linkWith({ resource: key }), false));
  return rows.length ? section('Needs attention', html`<ul class="items">${rows}</ul>`) : nothing;
}

/**
 * @param {string} name
 * @param {State} state
 * @param {string} link
 * @param {boolean} isChosen
 */
const item = (name, state, link, isChosen) =>
  html`<li>
    <a class="row-link" href=${link} aria-current=${isChosen ? 'true' : nothing}><span>${name}</span>${badge(state)}</a>
  </li>`;

/** @param {Panel} panel */
const items = (panel) => html`
  <ul class="items">
    ${repeat(
      panel.items,
      ({ key }) => key,
      ({ key, name, state }) => item(name, state, linkWith({ item: key }), key === panel.item),
    )}
  </ul>
  ${panel.itemCount > panel.items.length ? html`<p class="quiet">The first ${panel.items.length} are shown, unready first.</p>` : nothing}
`;

/** @param {Panel['inputs'][number]} one */
const input = ({ key, uses }) => html`
  <p class="input">
    <a href=${linkWith({ resource: key, item: '' })}>${key}</a>
    ${uses.length ? uses.map((use) => html`<code>${use}</code>`) : html`<span class="quiet">for the order only</span>`}
  </p>
`;

/** @param {ClusterEvent[]|null} list */
function events(list) {
  if (!list?.length) return html`<p class="quiet">${list ? 'It has no recent Events.' : 'You may not list Events here.'}</p>`;
  return list.map(({ type, reason, message, count, last }) => {
    const state = type === 'Warning' ? 'failed' : 'ready';
    return html`<div class="event">
      <span class=${state} role="img" aria-label=${type}>${icon(state)}</span>
      <b>${reason}</b>
      <span class="quiet">${count > 1 ? `${figure(count)} times, ` : ''}${age(last)}</span>
      <p>${message}</p>
    </div>`;
  });
}

/** @param {ShownObject} object */
const yaml = ({ yaml: text, isCut, exposure }) => html`
  ${WHY_HIDDEN[exposure] ? html`<p class="quiet">${WHY_HIDDEN[exposure]}</p>` : nothing}
  <pre tabindex="0" aria-label="The object, as YAML">${text.split('\n').map(yamlLine)}</pre>
  ${isCut ? html`<p class="quiet">The rest is too long to show.</p>` : nothing}
`;

/** @param {string} line */
function yamlLine(line) {
  const [, indent, key, rest] = /^([ -]*)([\w./-]+)(:(?: .*)?)$/s.exec(line) ?? [];
  return key ? html`${indent}<span class="key">${key}</span>${`${rest}\n`}` : `${line}\n`;
}
