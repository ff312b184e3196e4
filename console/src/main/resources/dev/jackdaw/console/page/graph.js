// Draws an instance's graph where the server has laid it out.

import { repeat } from '/lit/directives/repeat.js';
import { html, nothing, svg } from '/lit/lit-html.js';
import { linkWith } from './route.js';
import { capitalized, figure, icon, shares, sumOf } from './widgets.js';

/** @import {Card, Drawing, Layout, Point} from './api.js' */

const CORNER = 8;

/** A wide graph shrinks this far to fit, and then scrolls. */
const SMALLEST_SCALE = 0.7;

/**
 * @param {Drawing} drawing
 * @param {string} chosen
 */
export function graph({ cards, edges, layout }, chosen) {
  const arrows = edges
    .map((edge, i) => ({ edge, route: layout.routes[i], isChosen: chosen !== '' && [edge.from, edge.to].includes(chosen) }))
    .sort((one, other) => Number(one.isChosen) - Number(other.isChosen));
  return html`<svg
    class="graph"
    role="group"
    aria-label="Resources, in dependency order"
    viewBox="0 0 ${layout.width} ${layout.height}"
    .style=${`max-width: ${layout.width}px; min-width: ${layout.width * SMALLEST_SCALE}px`}
  >
    ${arrows.map(
      ({ edge, route, isChosen }) =>
        svg`<g class="arrow ${isChosen ? 'chosen' : ''} ${edge.isOptional ? 'optional' : ''}">
          <path d=${rounded(route)}/><path class="head" d=${arrowHead(route[route.length - 1])}/>
        </g>`,
    )}
    ${repeat(cards, (one) => one.key, (one) => box(one, layout, one.key === chosen))}
  </svg>`;
}

/**
 * @param {Card} card
 * @param {Layout} layout
 * @param {boolean} isChosen
 */
function box(card, { boxes, boxWidth, boxHeight }, isChosen) {
  const { x, y } = boxes[card.key];
  const ready = card.counts.find(({ state }) => state === 'ready')?.count ?? 0;
  const included = card.counts.filter(({ state }) => state !== 'excluded');
  const tally = `${figure(ready)} of ${figure(sumOf(included))} ready`;
  const content = html`<a
    class="card ${card.state} ${card.key ? '' : 'root'}"
    href=${linkWith({ resource: card.key, item: '' })}
    data-key=${card.key}
    aria-current=${isChosen ? 'true' : nothing}
    title="${card.title}: ${card.kind} ${card.name}"
  >
    <span class="card-top">
      <b>${card.title}</b><span class="card-state">${icon(card.state)}${capitalized(card.state)}</span>
    </span>
    <span class="card-kind">${card.kind}${card.opens ? ', nested' : ''}</span>
    ${card.counts.length || card.isCollection
      ? html`<span class="card-tally">${shares(included)}${included.length ? tally : 'no objects'}</span>`
      : html`<span class="card-name">${card.name}</span>`}
  </a>`;
  return svg`
    ${card.isCollection ? svg`<rect class="stack" x=${x + 5} y=${y + 5} width=${boxWidth} height=${boxHeight} rx="9"/>` : nothing}
    <foreignObject x=${x} y=${y} width=${boxWidth} height=${boxHeight}>${content}</foreignObject>`;
}

/** @param {Point} tip */
const arrowHead = ({ x, y }) => `M${x} ${y}l-7-4v8z`;

/**
 * A path through the corners, with each one rounded off.
 * @param {Point[]} corners
 */
function rounded(corners) {
  return corners
    .map((corner, i) => {
      if (i === 0 || i === corners.length - 1) return `${i ? 'L' : 'M'}${corner.x} ${corner.y}`;
      return `L${towards(corner, corners[i - 1])}Q${corner.x} ${corner.y} ${towards(corner, corners[i + 1])}`;
    })
    .join('');
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function towards(from, to) {
  const share = Math.min(0.5, CORNER / Math.hypot(to.x - from.x, to.y - from.y));
  return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
}
