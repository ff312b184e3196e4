// Follows one view's server-sent events. EventSource cannot send the token in a header, so this uses fetch.

/** @import {Frame} from './api.js' */

/**
 * @typedef {{type: 'frame', frame: Frame}
 *   | {type: 'unauthorized'}
 *   | {type: 'rejected', message: string}
 *   | {type: 'lost'}} Update
 */

const RETRY_MILLIS = 2000;

/**
 * Connects again whenever the connection is lost, until the signal aborts.
 * @param {string} url
 * @param {string} token
 * @param {AbortSignal} signal
 * @param {(update: Update) => void} report
 */
export async function follow(url, token, signal, report) {
  while (!signal.aborted) {
    try {
      const response = await fetch(url, { headers: { Authorization: `Bearer ${token}` }, signal });
      if (response.status === 401) return report({ type: 'unauthorized' });
      if (!response.ok || !response.body) return report({ type: 'rejected', message: await response.text() });
      await readEvents(response.body, (frame) => signal.aborted || report({ type: 'frame', frame }));
    } catch (failure) {
      // fetch reports every failure of the network as a TypeError.
      if (!signal.aborted && !(failure instanceof TypeError)) throw failure;
    }
    if (signal.aborted) return;
    report({ type: 'lost' });
    await new Promise((resume) => setTimeout(resume, RETRY_MILLIS));
  }
}

/**
 * @param {NonNullable<Response['body']>} body
 * @param {(frame: Frame) => void} each
 */
async function readEvents(body, each) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unfinished + chunk.value).split('\n\n');
    unfinished = events.pop() ?? '';
    const newest = events.findLast((event) => event.startsWith('data: '));
    if (newest) each(JSON.parse(newest.slice('data: '.length)));
  }
}
