import {pause, query, refusal, token, unreachable} from "./api.js";
import {onChange, relay} from "./relay.js";

const RETRY_MS = 2000;
const OPEN_WITHIN_MS = 5000;

/** The relay sends a heartbeat every 15 s. */
const SILENT_FOR_MS = 20000;

/** After longer, loading the newest is quicker than hearing of all that came between. */
const RESUME_WITHIN_MS = 15 * 60000;

/** A browser has six connections to a host for all of its tabs, and a feed holds one. The rest are needed for pages. */
const MAX_FEEDS = 4;

/**
 * Follows /events/stream until the signal aborts. It reads with fetch, since EventSource hides why it was refused.
 *
 * @param feed its `filter`; `position`, which is kept there so that a later call resumes with no gap; and the callbacks
 *     `state(text, isLive)`, `event(event)` and `began(promptly)`. The last says that earlier events may be missing, of a moment or of
 *     longer, and can fail
 */
export async function followEvents(feed, signal) {
  const tabs = countTabs(signal);
  let connection = new AbortController();
  const obstacle = () => relay.silence ?? (document.hidden ? "this tab is hidden" : tabs.crowded()
    && `${MAX_FEEDS} newer tabs have feeds open, and a browser has few connections to share. Close one, or click here`);
  const check = () => (signal.aborted || obstacle()) && connection.abort();
  signal.addEventListener("abort", check);
  onChange(signal, check);
  tabs.onchange = check;
  feed.state("Connecting…", false);
  feed.heardAt ??= Date.now();
  while (!signal.aborted) {
    connection = new AbortController();
    if (Date.now() - feed.heardAt > RESUME_WITHIN_MS) feed.position = undefined;
    const failure = obstacle() ? null : await read(feed, connection).catch(thrown => thrown);
    connection.abort();
    if (signal.aborted) return;
    feed.state(`Not live: ${obstacle() || (failure?.status ? failure : unreachable()).message}`, false);
    if (failure?.status === 400) return;
    await pause(failure ? RETRY_MS : 250);
  }
}

async function read(feed, connection) {
  let watchdog;
  const expect = millis => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => connection.abort(), millis);
  };
  expect(OPEN_WITHIN_MS);
  const response = await fetch(`/events/stream?${query({...feed.filter, after: feed.position})}`, {headers: token.header(), signal: connection.signal, cache: "no-store"});
  if (!response.ok) throw refusal(response, await response.json().catch(() => null));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  expect(SILENT_FOR_MS);
  if (feed.position === undefined) await feed.began(Date.now() - feed.heardAt < RETRY_MS);
  connection.signal.throwIfAborted();
  feed.state("Live", true);
  for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
    expect(SILENT_FOR_MS);
    feed.heardAt = Date.now();
    const messages = (rest + chunk.value).split("\n\n");
    rest = messages.pop();
    for (const message of messages) {
      const {id, event, data} = Object.fromEntries(message.split("\n").map(line => line.split(/: (.*)/s)));
      if (event === "gap") await feed.began(false);
      else if (data) feed.event(JSON.parse(data));
      feed.position = id ?? feed.position;
    }
  }
  throw unreachable();
}

/** Tabs tell each other when they want a feed and when they no longer do. The ones that were used last have them. */
function countTabs(signal) {
  const channel = new BroadcastChannel("feeds");
  const id = Math.random();
  const newer = new Set();
  const tabs = {crowded: () => newer.size >= MAX_FEEDS, onchange: () => {}};
  const tell = wants => {
    newer.clear();
    channel.postMessage({id, wants});
    tabs.onchange();
  };
  channel.onmessage = ({data}) => {
    newer[data.wants ? "add" : "delete"](data.id);
    tabs.onchange();
  };
  document.addEventListener("visibilitychange", () => tell(!document.hidden), {signal});
  addEventListener("pagehide", () => tell(false), {signal});
  addEventListener("click", () => tabs.crowded() && tell(true), {signal});
  signal.addEventListener("abort", () => {
    tell(false);
    channel.close();
  });
  tell(!document.hidden);
  return tabs;
}
