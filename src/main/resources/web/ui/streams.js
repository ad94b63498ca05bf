import {get, query} from "./api.js";
import {el, note, row, select, table} from "./dom.js";
import {address, whole} from "./format.js";

const COLUMNS = ["Stream", "Status", "Sender", "Recipient", "Token", "Total", "Withdrawn", "Vested"];
const STATUSES = ["pending", "streaming", "completed", "cancelled"];
const PAGE = 25;

/** The list of streams. An address is sought as sender and as recipient, and the two lists are merged by id. */
export function streamList(relay, signal, search) {
  const form = el("form", {role: "search", onsubmit: submit},
    el("label", {class: "wide"}, "Sender or recipient", el("input", {name: "address", placeholder: "G… or C…", spellcheck: false})),
    select("Status", "status", [["", "Any"], ...STATUSES.map(status => [status, status])]),
    el("button", {}, "Search"));
  form.address.value = search.get("address") ?? "";
  form.status.value = search.get("status") ?? "";
  const filters = query(form);
  const list = table(COLUMNS, []);
  const state = el("p", {class: "soft", role: "status"});
  const more = el("button", {type: "button", hidden: "", onclick: load}, "Show more");
  const sides = (filters.has("address") ? ["sender", "recipient"] : [null]).map(role => ({role, found: [], cursor: ""}));

  function submit(event) {
    event.preventDefault();
    location.hash = `#/streams?${query(form)}`;
  }

  async function fetchMore(side) {
    const asked = new URLSearchParams({limit: PAGE, cursor: side.cursor});
    if (side.role) asked.set(side.role, filters.get("address"));
    if (filters.has("status")) asked.set("status", filters.get("status"));
    const page = await get(`/streams?${asked}`);
    side.found.push(...page.streams);
    side.cursor = page.nextCursor ?? null;
  }

  async function load() {
    if (state.textContent === "Loading…") return;
    state.textContent = "Loading…";
    try {
      await Promise.all(sides.filter(side => side.cursor !== null && side.found.length < PAGE).map(fetchMore));
    } catch (failure) {
      state.textContent = failure.message.startsWith("invalid") ? "That is not a G… or C… address with a valid checksum." : `Cannot load streams: ${failure.message}.`;
      return;
    }
    const byId = new Map(sides.flatMap(side => side.found).map(stream => [stream.id, stream]));
    const next = [...byId.values()].sort((a, b) => (BigInt(a.id) < BigInt(b.id) ? 1 : -1)).slice(0, PAGE);
    sides.forEach(side => (side.found = side.found.filter(stream => !next.some(({id}) => id === stream.id))));
    list.tBodies[0].append(...next.map(stream => row(COLUMNS, cells(relay.explorer, stream))));
    list.hidden = !list.tBodies[0].children.length;
    more.hidden = sides.every(side => side.cursor === null && !side.found.length);
    state.textContent = list.hidden ? (filters.size ? "No streams match." : "No streams yet.") : "";
  }

  list.hidden = true;
  load();
  return [el("section", {class: "card"}, el("h1", {tabindex: -1}, "Streams"), note("Amounts are in each token's base units."), form, list, state, more)];
}

const cells = (explorer, stream) => [
  el("a", {href: `#/streams/${stream.id}`}, `#${stream.id}`),
  stream.status,
  address(explorer, stream.sender),
  address(explorer, stream.recipient),
  address(explorer, stream.token),
  el("bdi", {}, whole(stream.totalAmount)),
  el("bdi", {}, whole(stream.withdrawn)),
  `${(stream.progress / 100).toFixed(2)}%`,
];
