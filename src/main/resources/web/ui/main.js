import {addressPage, ledgerPage, subjectPage, transactionPage} from "./lookups.js";
import {startAccess} from "./access.js";
import {alertsPage} from "./alerts.js";
import {showHealth} from "./banner.js";
import {destinationsPage} from "./destinations.js";
import {eventPage} from "./event.js";
import {failuresPage} from "./failures.js";
import {eventsPage} from "./feed.js";
import {firingPage, firingsPage} from "./firings.js";
import {overview} from "./overview.js";
import {follow, relay, STREAM_CONTRACT} from "./relay.js";
import {rebuild, startRouter} from "./router.js";
import {startSearch} from "./search.js";
import {STATE_PAGES, statePage} from "./state.js";
import {streamPage} from "./stream.js";
import {mirrorOffPage, streamsPage} from "./streams.js";
import {tablePage, tablesPage} from "./tables.js";

const ANY = /./;
const DIGITS = /^\d+$/;

const ifMirrored = page => (relay.contract(STREAM_CONTRACT) ? page : mirrorOffPage);

const routes = () => [
  [[""], overview],
  [["events"], eventsPage],
  [["events", DIGITS, ANY], eventPage],
  [["address", ANY], addressPage],
  [["tx", ANY], transactionPage],
  [["subject", ANY], subjectPage],
  [["ledger", DIGITS], ledgerPage],
  [["failures"], failuresPage],
  [["alerts"], alertsPage],
  [["firings"], firingsPage],
  [["firings", /^(\d+|latest)$/], firingPage],
  ...Object.keys(STATE_PAGES).flatMap(path => [[[path], statePage], [[path, ANY], statePage]]),
  [["destinations"], destinationsPage],
  [["tables"], tablesPage],
  [["tables", ANY, ANY], tablePage],
  [["streams"], ifMirrored(streamsPage)],
  [["streams", DIGITS], ifMirrored(streamPage)],
];

let drawnBy;

/** Rows that were drawn under one definition must not stand beside rows of the next, whose decimals may differ. A new one matters only to a page that names it. */
function followDefinitions() {
  if (!relay.contracts) return;
  const streams = document.getElementById("streams-link");
  const mirrorOff = !relay.contract(STREAM_CONTRACT);
  // A name that has gone is kept, since its events are still shown and it may come back.
  const now = new Map([...drawnBy?.keys() ?? []].map(name => [name, null]));
  relay.contracts.forEach(({name, formats, tokens, hasBalances}) => now.set(name, JSON.stringify([formats, tokens, hasBalances])));
  const tabs = Object.entries(STATE_PAGES).map(([path, [, isFor]]) => [document.querySelector(`nav a[href="#/${path}"]`), !relay.contracts.some(isFor)]);
  const isOutdated = () => streams.hidden !== mirrorOff || tabs.some(([tab, hidden]) => tab.hidden !== hidden && location.hash.startsWith(tab.hash))
    || [...drawnBy].some(([name, its]) => now.get(name) !== its)
    || [...now.keys()].some(name => !drawnBy.has(name) && location.hash.split(/[/?&=]/).includes(encodeURIComponent(name)));
  if (!drawnBy) startRouter(routes);
  else if (isOutdated()) rebuild();
  tabs.forEach(([tab, hidden]) => (tab.hidden = hidden));
  [streams.hidden, drawnBy] = [mirrorOff, now];
}

document.querySelector("footer").textContent = `Times are in this device's zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`;
relay.addEventListener("change", showHealth);
relay.addEventListener("change", followDefinitions);
startAccess();
startSearch();
follow();
