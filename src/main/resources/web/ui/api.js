const TIMEOUT_MS = 8000;

/** Throws an Error whose message is for the reader. /health has its report in a 503 too. */
export async function get(path) {
  let response, body;
  try {
    response = await fetch(path, {signal: AbortSignal.timeout(TIMEOUT_MS)});
    body = await response.json();
  } catch {
    throw new Error("the relay does not answer");
  }
  if (!response.ok && !body.problems) throw new Error(body.error ?? `HTTP ${response.status}`);
  return body;
}

/** Runs the step now and again after each pause, until the signal aborts. A hidden tab asks nothing. */
export async function repeat(signal, pauseMs, step) {
  for (let first = true; !signal.aborted; first = false) {
    if (first || !document.hidden) await step();
    await new Promise(resolve => setTimeout(resolve, pauseMs));
  }
}

/** A form's filled-in fields. */
export const query = form =>
  new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value));
