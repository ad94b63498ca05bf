/** Over the relay's own limits: 3 s in a queue and 5 s for a query. */
const TIMEOUT_MS = 10000;

/** It lasts as long as the tab, and is sent only as a header. */
export const token = {
  get: () => sessionStorage.getItem("token") ?? "",
  set: value => sessionStorage.setItem("token", value),
  header: (value = token.get()) => (value ? {Authorization: `Bearer ${value}`} : {}),
};

/** Raises "refused" when a route has asked for a token. */
export const tokenNeeded = new EventTarget();

export const unreachable = () => new Error(navigator.onLine ? "the relay does not answer" : "this browser is offline");

/** The relay's own reason for a refusal. */
const refusal = (response, body) =>
  Object.assign(new Error(body?.error ?? `the answer was HTTP ${response.status}`), {status: response.status});

/** Parameters that have a value. A list repeats its name. */
export const query = values => new URLSearchParams(
  Object.entries(values).flatMap(([name, given]) => [given].flat().filter(value => value || value === 0).map(value => [name, value])));

/** Throws an Error whose message is for the reader. /health has its report in a 503 too. */
export async function get(path, values = {}, {timeoutMs = TIMEOUT_MS, bearer} = {}) {
  const search = String(query(values));
  const response = await fetch(search ? `${path}?${search}` : path, {headers: token.header(bearer), signal: AbortSignal.timeout(timeoutMs), cache: "no-store"}).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!response || (response.ok && !body)) throw unreachable();
  if (response.status === 401) tokenNeeded.dispatchEvent(new Event("refused"));
  if (!response.ok && !body?.problems) throw refusal(response, body);
  return body;
}

/** A page can end early, when the relay has passed over many rows that do not match. */
const MOST_PAGES = 20;

/**
 * A source for a list: it gives the first so many items of a route, in one request where the route allows.
 *
 * @param most the route's greatest `limit`
 * @param pick gives a page's items
 */
export const rowsOf = (path, values, most, pick) => async wanted => {
  const items = [];
  let page, pages = 0;
  do {
    page = await get(path, {...values, limit: Math.min(most, wanted - items.length), cursor: page?.nextCursor});
    items.push(...pick(page));
  } while (page.nextCursor && items.length < wanted && ++pages < MOST_PAGES);
  const cut = page.nextCursor && items.length < wanted && "the search ended early; narrow the filters to search the rest";
  return {items: items.slice(0, wanted), more: items.length > wanted || (Boolean(page.nextCursor) && !cut), partial: Boolean(cut), warning: cut || page.warning,
    outdated: page.state && page.state !== "live" && `the table is ${page.state}`};
};

export const pause = millis => new Promise(resolve => setTimeout(resolve, millis));

/** Runs the step now and again after each pause, until the signal aborts. A hidden tab asks nothing. */
export async function repeat(signal, pauseMs, step) {
  for (let first = true; !signal.aborted; first = false) {
    if (first || !document.hidden) await step();
    await pause(pauseMs);
  }
}
