import {get, rowsOf} from "./api.js";
import {card, el, facts, figures, heading, note, show, tag, warning} from "./dom.js";
import {addFormats, eventTable} from "./events.js";
import {filterForm, input, select} from "./filters.js";
import {amount, contractLink, count, link, short, time, whole} from "./format.js";
import {LiveList} from "./list.js";
import {polled} from "./live.js";
import {relay} from "./relay.js";
import {inBrief, inFull} from "./values.js";

const COLUMNS = ["Time", "Alert", "Contract", "What it found", "State"];

/** The kinds that go on until something ends them. */
const LASTING = ["over", "absent", "row"];

export function firingsPage(view) {
  view.title = "Firings";
  const list = new LiveList(view, {noun: "firing", step: 20, columns: COLUMNS, key: ({id}) => id, cells});
  const form = filterForm(view, [
    select("Contract", "contract", [["", "All"], ...relay.contracts.map(({name}) => [name, short(name)])]),
    input("Alert", "alert"),
  ], filter => list.load(async wanted => {
    const found = await rowsOf("/alerts/firings", filter, 200, page => page.firings)(wanted);
    await addFormats(found.items.flatMap(({events}) => events));
    return found;
  }, "None is kept."));
  return [heading("Firings"), card("Newest first", form, list.node)];
}

/** A window's totals, or a digest's for each asset. */
const totalsOf = firing => (firing.window ? [firing.window] : firing.kind === "digest" ? firing.assets ?? [firing] : []);

/** As [label, value] pairs. */
const totals = firing => totalsOf(firing).flatMap(({count: events, sum = {}, change = {}, units}) => [
  ...Object.entries(sum).map(([field, value]) => [`Total ${field}`, amount(value, units[field])]),
  ...Object.entries(change).flatMap(([field, {from, to, percent}]) =>
    [[`${field} was`, amount(from, units[field])], [`${field} became`, amount(to, units[field])], ["Change", percent === null ? "from zero" : `${percent}%`]]),
  ["Events", whole(events)],
]);

function found(firing) {
  if (firing.row) return inBrief(firing.row, {fields: firing.units});
  if (firing.kind === "absent") return ["Nothing since ", time(firing.since)];
  if (totalsOf(firing).length) return totals(firing).map(([label, value]) => el("span", {class: "field"}, el("span", {class: "soft"}, label), " ", value));
  return firing.events.map(event => [el("bdi", {}, event.name), " ", inBrief(event.fields ?? {}, event.format)]);
}

const state = ({kind, endedAt, silenced}) => [
  LASTING.includes(kind) && (endedAt ? [tag("ended", "good"), " ", time(endedAt), " "] : [tag("still holds", "bad"), " "]),
  silenced && tag("silenced"),
];

const cells = firing => [link(["firings", firing.id], {}, time(firing.at)), el("bdi", {class: "name"}, firing.alert), contractLink(firing.contract), found(firing), state(firing)];

/** @param id or "latest", for the last of the alert that the address names */
export function firingPage(view, id) {
  view.title = "Firing";
  const title = heading("Firing");
  let known = id === "latest" ? undefined : id;
  return [title, polled(view, "this firing", async () => {
    known ??= (await get("/alerts/firings", {...view.params, limit: 1})).firings[0]?.id;
    if (known === undefined) return note("No firing of this alert is kept.");
    const [firing, {alerts}] = await Promise.all([get(`/alerts/firings/${known}`), get("/alerts")]);
    await addFormats(firing.events);
    show(title, el("bdi", {}, firing.alert), " on ", contractLink(firing.contract));
    return parts(firing, alerts.find(({contract, name}) => contract === firing.contract && name === firing.alert));
  })];
}

function parts(firing, alert) {
  const {contract, events, row, table} = firing;
  const caused = firing.window?.count ?? Number(firing.kind === "event");
  return [
    el("p", {id: "story"}, "It fired on ", time(firing.at), `, with the severity ${firing.severity}. `, state(firing)),
    totals(firing).length > 0 && figures(totals(firing)),
    firing.warning && warning(`Note that ${firing.warning}.`),
    (firing.missing === true || firing.missing?.length > 0) && warning("Some ledgers were missing, so its figures may be wrong."),
    row && card(["The row that set it off", link(["tables", contract, table], {}, `See today's ${table}`)], inFull(row, {fields: firing.units})),
    caused > 0 && Object.assign(card(firing.window ? "The events in its window" : "The event", events.length > 0 && eventTable(events),
      events.length < caused && note(`${count(caused - events.length, "earlier event")} of it cannot be shown. A firing keeps its latest 100, until retention deletes them.`)), {id: "causes"}),
    card("About it", facts([
      ...(firing.since ? [["Nothing since", time(firing.since)]] : []),
      ...(firing.kind === "digest" ? [["Period", [time(firing.from), " to ", time(firing.to)]]] : []),
      ...(firing.held ? [["Held back", `${count(firing.held, "firing")} in its cooldown`]] : []),
      ["Rule today", alert ? alert.description.join(" ") : "This alert has since been removed or renamed."],
      ["Ledger", link(["events"], {contract, upToLedger: firing.ledger}, String(firing.ledger))],
      ["Other firings", link(["firings"], {contract, alert: firing.alert}, "All of this alert's")],
    ])),
  ];
}
