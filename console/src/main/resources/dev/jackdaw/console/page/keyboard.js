// Shortcuts. Everything is also a link or a field that Tab reaches.

import { choose, currentRoute } from './route.js';

/** @type {Record<string, [number, number]|undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { target, key } = event;
  if (!(target instanceof Element) || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = nextFocus(target, key);
  if (next) {
    event.preventDefault();
    next.focus();
  } else if (key === 'Escape' && currentRoute().params.resource) {
    choose({ resource: '', item: '' });
  }
}

/**
 * @param {Element} from
 * @param {string} key
 * @returns {HTMLElement|undefined}
 */
function nextFocus(from, key) {
  const direction = DIRECTIONS[key];
  if (key === '/' && !from.matches('input, select')) return all('[type=search]')[0];
  if (key === 'ArrowDown' && from.matches('main, body, [type=search]')) return all('.card, .row-link')[0];
  if (direction && from.matches('.card')) return nearest(from, all('.card'), direction);
  if (direction?.[1] && from.matches('.row-link')) {
    const rows = all('.row-link');
    return rows[rows.findIndex((row) => row === from) + direction[1]];
  }
  return undefined;
}

/** @param {string} selector */
const all = (selector) => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];

/**
 * The closest in that direction, where a step to the side counts double.
 * @param {Element} from
 * @param {HTMLElement[]} others
 * @param {[number, number]} direction
 */
function nearest(from, others, [right, down]) {
  const here = from.getBoundingClientRect();
  return others
    .map((other) => {
      const there = other.getBoundingClientRect();
      const [x, y] = [there.x - here.x, there.y - here.y];
      const ahead = x * right + y * down;
      return { other, ahead, distance: ahead + 2 * Math.abs(x * down + y * right) };
    })
    .filter(({ ahead }) => ahead > 1)
    .sort((one, two) => one.distance - two.distance)[0]?.other;
}
