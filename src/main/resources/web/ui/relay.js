import {get, pause, repeat, unreachable} from "./api.js";

const POLL_MS = 2000;

/** These two count against a rate limit, which /health does not. */
const CONTRACTS_POLL_MS = 3000;
const DESTINATIONS_POLL_MS = 5000;

/** /health is answered from memory, so one that takes this long is not coming. */
const HEALTH_TIMEOUT_MS = 4000;

export const STREAM_CONTRACT = "tricklepay-stream";

/** How the relay is and what it follows, which every page shares. It raises "change" when any of that has been asked again. */
export const relay = Object.assign(new EventTarget(), {
  health: null,
  contracts: null,
  definitionErrors: [],
  /** What the relay takes this browser for: operator, reader or stranger. */
  caller: null,
  explorer: null,
  /** The destinations and sinks whose last send failed. */
  refusing: [],
  /** Why the last of each could not be had. */
  silence: null,
  contractsProblem: null,
  contract: name => relay.contracts.find(contract => contract.name === name),
  /** What to add to a sentence that says there is no such thing. */
  unseen: () => (relay.caller === "stranger" ? " If it is private, sign in to see it." : ""),
  /** By the relay's clock, since this device's may be wrong. */
  now: () => (relay.health ? Date.parse(relay.health.checkedAt) : Date.now()),
  /** The watches whose last poll failed. /health tolerates that for a while; a reader should see it at once. */
  failing: () => relay.health?.poller.targets.filter(target => target.hasError) ?? [],
  /** Why even a fresh answer from the relay is older than the chain, if it is. */
  caveat() {
    const poller = relay.health?.poller;
    if (poller?.paused) return "polling is paused";
    if (relay.failing().length) return "the relay cannot read the chain";
    const late = poller?.targets.filter(target => target.late).map(({name}) => name) ?? [];
    return late.length ? `the relay is behind the chain for ${late.length > 2 ? `${late.length} definitions` : late.join(" and ")}` : null;
  },
});

const update = changes => Object.assign(relay, changes).dispatchEvent(new Event("change"));

export const askContracts = () => get("/contracts")
  .then(body => update({...body, contractsProblem: null}), failure => update({contractsProblem: failure.message}));

export function follow() {
  const forever = new AbortController().signal;
  repeat(forever, POLL_MS, () => get("/health", {}, {timeoutMs: HEALTH_TIMEOUT_MS})
    .then(health => update({health, silence: null}), failure => update({silence: failure.message})));
  const known = askContracts();
  pause(CONTRACTS_POLL_MS).then(() => repeat(forever, CONTRACTS_POLL_MS, askContracts));
  // A failure here is one of /contracts too, which tells of it.
  known.then(() => repeat(forever, DESTINATIONS_POLL_MS, () => relay.caller === "operator" && get("/destinations").then(({destinations, sinks}) =>
    update({refusing: [...destinations.filter(({failing}) => failing), ...sinks.filter(({lastError}) => lastError)]}), () => {})));
  addEventListener("offline", () => update({silence: unreachable().message}));
}

/** Runs the step now, and after each change until the signal aborts. */
export function onChange(signal, step) {
  step();
  relay.addEventListener("change", step, {signal});
}
