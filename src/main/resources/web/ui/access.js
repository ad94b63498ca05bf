import {get, token, tokenNeeded} from "./api.js";
import {el, show} from "./dom.js";
import {relay} from "./relay.js";

const ASKS = {
  stranger: "Enter OPS_TOKEN to see everything, or one of API_TOKENS to see every definition's events and tables.",
  reader: "You can read every definition. Alerts, destinations and failed events need OPS_TOKEN.",
};

/** Offers to take a token, and asks for one when a page needs it. */
export function startAccess() {
  const [button, form] = [document.getElementById("sign"), document.getElementById("token")];
  const [input, about] = [form.querySelector("input"), form.querySelector("p")];
  const change = value => {
    token.set(value);
    location.reload();
  };
  const ask = () => {
    if (form.hidden) show(about, ASKS[relay.caller] ?? ASKS.stranger);
    form.hidden = false;
  };
  button.addEventListener("click", () => {
    if (token.get()) return change("");
    ask();
    input.focus();
  });
  form.addEventListener("submit", async submitted => {
    submitted.preventDefault();
    const given = input.value.trim();
    const {caller, message} = await get("/contracts", {}, {bearer: given}).catch(failure => failure);
    if (caller && caller !== "stranger") change(given);
    else show(about, el("span", {class: "warn"}, caller ? "The relay does not know that token." : `Cannot check it: ${message}.`));
  });
  tokenNeeded.addEventListener("refused", ask);
  relay.addEventListener("change", () => {
    show(button, token.get() ? "Sign out" : "Sign in");
    button.hidden = !token.get() && !ASKS[relay.caller];
    if (relay.caller === "stranger" && (token.get() || !relay.contracts.length)) ask();
  });
  addEventListener("click", download);
}

/** A link cannot carry the token, so the file is fetched here and then handed to the browser. */
async function download(click) {
  const link = click.target.closest?.("a[download]");
  if (!token.get() || !link?.pathname.startsWith("/") || !link.pathname.endsWith(".csv")) return;
  click.preventDefault();
  const words = link.textContent;
  link.textContent = "Downloading…";
  const response = await fetch(link.href, {headers: token.header()}).catch(() => null);
  const file = response?.ok && await response.blob().catch(() => null);
  link.textContent = file ? words : "CSV failed; try again";
  if (!file) return;
  const saved = el("a", {href: URL.createObjectURL(file), download: response.headers.get("Content-Disposition").split('"')[1]});
  saved.click();
  setTimeout(() => URL.revokeObjectURL(saved.href), 60000);
}
