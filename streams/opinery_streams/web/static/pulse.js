// The connection, throughput and lag.

import { html, show, svg } from "./dom.js";
import { count, stats } from "./parts.js";

const REMEMBERED = 60;
const history = [];

export function showPulse({ status, per_second: rate, problem }) {
  if (status) history.push({ rate: rate ?? 0, lag: status.lag });
  if (history.length > REMEMBERED) history.shift();
  const idle = status?.workers === 0 ? ["No worker is running, so new events wait. Start one with `opinery worker`."] : [];
  const warnings = problem ? [`Not updating: ${problem}`] : [...idle, ...status.warnings];
  showState(problem ? "Interrupted" : "Live", warnings);
  showFigures(status, rate);
}

export function showDisconnected() {
  showState("Disconnected", ["The server can’t be reached, so what you see may be out of date. Trying again…"]);
  showFigures();
}

function showState(state, notices) {
  const pill = document.getElementById("connection");
  show(pill, state);
  pill.dataset.state = document.body.dataset.state = state.toLowerCase();
  const withCode = (text) => text.split("`").map((piece, place) => (place % 2 ? html("code", {}, piece) : piece));
  show(document.getElementById("notices"), notices.map((text) => html("p", { class: "notice" }, withCode(text))));
}

export function showFigures(status, rate) {
  const figure = (number, unit) => html("span", {}, number == null ? "–" : [count(number), unit && html("small", {}, unit)]);
  show(
    document.getElementById("pulse"),
    stats([
      ["Throughput", figure(rate == null ? null : Math.ceil(rate), "events/s"), spark("rate")],
      ["Lag", figure(status?.lag, "waiting"), spark("lag")],
      ["Events read", figure(status?.applied)],
      ["Workers", figure(status?.workers)],
      ["Dead letters", figure(status?.dead_letters)],
    ]),
  );
}

function spark(measure) {
  const most = Math.max(1, ...history.map((moment) => moment[measure]));
  const step = 100 / Math.max(1, history.length - 1);
  const points = history.map((moment, place) => `${place * step},${22 - (20 * moment[measure]) / most}`).join(" ");
  const frame = { class: "spark", viewBox: "0 0 100 24", preserveAspectRatio: "none", "aria-hidden": "true" };
  return svg("svg", frame, svg("polyline", { points }));
}
