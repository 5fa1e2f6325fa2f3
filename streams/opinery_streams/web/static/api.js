// The server's API, and its stream of events.

import { parameters } from "./place.js";

const SILENCE_MS = 12_000; // pulses come at most 7 seconds apart
const RETRY_MS = 2000;

// Not relative to the page's own address, which may hold a password that `fetch` would refuse.
const address = (name) => new URL(`api/${name}`, location.origin + location.pathname);

export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function request(url, options) {
  let response, answer;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(60_000) });
    answer = await response.json();
  } catch {
    throw new Failure("The server can’t be reached.", 503);
  }
  if (!response.ok) throw new Failure(answer.error, response.status);
  return answer;
}

export const get = (name, question = {}) => request(`${address(name)}?${parameters(question)}`);

export const post = (name, question) =>
  request(address(name), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(question),
  });

// A hidden tab lets go of its stream, as a browser has only six connections to a server.
export function listen(handlers, onLost) {
  let source, timer;

  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function lost() {
    source.close();
    onLost();
    after(RETRY_MS, connect);
  }

  function connect() {
    source?.close();
    clearTimeout(timer);
    if (document.hidden) return;
    source = new EventSource(address("events"));
    source.onerror = lost;
    after(SILENCE_MS, lost);
    for (const [name, handle] of Object.entries(handlers)) {
      source.addEventListener(name, (event) => {
        after(SILENCE_MS, lost);
        handle(JSON.parse(event.data));
      });
    }
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
