import {get, repeat} from "./api.js";
import {el, note, show} from "./dom.js";
import {span} from "./format.js";
import {overview} from "./overview.js";
import {streamPage} from "./stream.js";
import {streamList} from "./streams.js";

const banner = document.getElementById("health");
const page = document.getElementById("page");

/** The last /health and /contracts. It raises "change" when they have been asked again. */
const relay = Object.assign(new EventTarget(), {health: null, contracts: null, explorer: null});
let leaving = new AbortController();

function showHealth({status, problems, poller, network, version, role, uptimeMs}) {
  const headline = status === "ok" ? (poller.paused ? "Paused by the operator" : "Healthy") : status === "stopped" ? "Stopped" : "Degraded";
  banner.className = `banner ${status === "ok" ? (poller.paused ? "" : "good") : "bad"}`;
  const up = uptimeMs < 120000 ? "just started" : `up ${span(uptimeMs)}`;
  show(banner, el("strong", {}, headline), ` · ${network} · ${role} · version ${version} · ${up}`,
    problems.length ? el("ul", {}, problems.map(problem => el("li", {}, problem))) : "");
}

async function refresh() {
  const [health, contracts] = await Promise.allSettled([get("/health"), get("/contracts")]);
  document.body.classList.toggle("disconnected", health.status === "rejected");
  if (health.status === "rejected") {
    banner.className = "banner bad";
    show(banner, el("strong", {}, "Disconnected"), ` · ${health.reason.message}. What is shown may be out of date; trying again.`);
  } else {
    showHealth(relay.health = health.value);
  }
  if (contracts.status === "fulfilled") {
    const first = !relay.contracts;
    Object.assign(relay, contracts.value);
    document.getElementById("streams-link").hidden = !relay.contracts.some(contract => contract.name === "tricklepay-stream");
    if (first) route();
  } else if (!relay.contracts) {
    show(page, note(`Nothing to show yet: ${contracts.reason.message}.`));
  }
  relay.dispatchEvent(new Event("change"));
}

function route() {
  if (!relay.contracts) return;
  leaving.abort();
  leaving = new AbortController();
  const [path, search] = location.hash.slice(1).split("?");
  const [, section, id] = document.getElementById("streams-link").hidden ? [] : path.split("/");
  const view = section !== "streams" ? overview : id ? streamPage : streamList;
  page.replaceChildren(...view(relay, leaving.signal, id || new URLSearchParams(search)));
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === (view === overview ? "#/" : "#/streams") ? "page" : null;
  }
}

addEventListener("hashchange", () => {
  route();
  page.querySelector("h1")?.focus();
});
repeat(new AbortController().signal, 2000, refresh);
