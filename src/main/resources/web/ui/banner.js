import {el, show} from "./dom.js";
import {span} from "./format.js";
import {relay} from "./relay.js";

const banner = document.getElementById("health");

/** How the relay is. While that is bad its headline stays on screen, wherever the page is scrolled to. */
export function showHealth() {
  const [tone, headline, about, problems] = verdict();
  document.body.classList.toggle("disconnected", Boolean(relay.silence));
  show(banner, el("div", {class: `banner headline ${tone}`}, el("strong", {}, headline), about && ` · ${about}`),
    problems.length > 0 && el("ul", {class: "banner bad"}, problems.map(problem => el("li", {}, problem))));
}

function verdict() {
  if (relay.silence) return ["bad", "Disconnected", `${relay.silence}. What is shown may be out of date; trying again.`, []];
  if (!relay.health) return ["", "Asking the relay how it is…", "", []];
  const {status, poller, network, version, role, uptimeMs} = relay.health;
  const about = `${network} · ${role} · version ${version} · ${uptimeMs < 120000 ? "just started" : `up ${span(uptimeMs)}`}`;
  const error = poller.lastError?.message ?? "no reason was given";
  const problems = [...relay.health.problems, ...(relay.health.warnings ?? [])];
  if (relay.failing().length && !problems.some(problem => problem.includes("poll"))) problems.push(`Polls are failing: ${error}`);
  problems.push(...relay.refusing.filter(({name}) => !problems.some(problem => problem.includes(name)))
    .map(({name, lastError}) => `The last send to the ${name} failed: ${lastError}`));
  if (relay.contractsProblem) problems.push(`The contracts cannot be read: ${relay.contractsProblem}`);
  if (status !== "ok") return ["bad", status === "stopped" ? "Stopped" : "Degraded", about, problems];
  if (problems.length) return ["bad", "Warning", about, problems];
  return poller.paused ? ["", "Paused by the operator", about, []] : ["good", "Healthy", about, []];
}
