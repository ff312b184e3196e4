// The fragment of the URL names the view and everything chosen in it, so every view has a link.

/** @import {Address} from './api.js' */
/** @typedef {{view: string, params: Readonly<Record<string, string>>}} Route */

/** @returns {Route} */
export function currentRoute() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view: view || 'instances', params: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * Empty values are left out.
 * @param {Readonly<Record<string, string|undefined>>} params
 */
export function queryOf(params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value) query.set(name, value);
  }
  return query.size ? `?${query}` : '';
}

/**
 * @param {string} view
 * @param {Readonly<Record<string, string|undefined>>} params
 */
export const linkTo = (view, params = {}) => `#/${view}${queryOf(params)}`;

/** @param {Address} address */
export const linkToInstance = ({ resource, namespace, name }) =>
  linkTo('instance', { kind: resource, namespace, name });

/**
 * The present view, with other choices.
 * @param {Record<string, string>} changes
 */
export function linkWith(changes) {
  const { view, params } = currentRoute();
  return linkTo(view, { ...params, ...changes });
}

/**
 * Changes the present view without adding to the browser's history.
 * @param {Record<string, string>} changes
 */
export function choose(changes) {
  history.replaceState(null, '', linkWith(changes));
  dispatchEvent(new HashChangeEvent('hashchange'));
}

/**
 * Moves a token out of the address bar, so that a link which is copied from there does not have it.
 * Unlike a cookie, local storage belongs to one port.
 */
export function takeToken() {
  const { token } = currentRoute().params;
  if (token) {
    localStorage.setItem('token', token);
    history.replaceState(null, '', linkWith({ token: '' }));
  }
  return localStorage.getItem('token') ?? '';
}
