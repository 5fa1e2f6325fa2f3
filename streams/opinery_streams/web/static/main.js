// Ties the panels to the address and to the stream. An update only says what to read again.

import { listen } from "./api.js";
import { html, show } from "./dom.js";
import { drawDomain, drawDomains } from "./domains.js";
import { drawExplanation } from "./explain.js";
import { drawLeaderboard } from "./leaderboard.js";
import { Panel } from "./panel.js";
import { drawPhoto } from "./photo.js";
import { here, linkToDetail } from "./place.js";
import { drawPlot } from "./plot.js";
import { showDisconnected, showFigures, showPulse } from "./pulse.js";
import { drawResource } from "./resource.js";

const element = (id) => document.getElementById(id);
const drawer = element("drawer");

const leaderboard = new Panel(element("leaderboard"), drawLeaderboard);
const plot = new Panel(element("plot"), () => drawPlot(element("plot")));
const domains = new Panel(element("resources"), drawDomains);
const explanation = new Panel(element("explanation"), () => drawExplanation(element("text").value));
const detail = new Panel(element("detail"), () => {
  const place = here();
  if (place.photo) return drawPhoto(place);
  if (place.domain) return (place.resource ? drawResource : drawDomain)(place);
  return [];
});

let shownSubject;

function followAddress() {
  const { photo, domain, resource } = here();
  const subject = JSON.stringify([photo, domain, resource]);
  if (subject !== shownSubject) show(element("detail"), html("p", { class: "empty" }, "Loading…"));
  shownSubject = subject;
  if (!photo && !domain) drawer.close();
  else if (!drawer.open) drawer.showModal();
  for (const panel of [detail, leaderboard, plot, domains]) panel.redraw();
}

function onUpdate(update) {
  const [subject, panels] = update.type === "photo" ? ["photo", [leaderboard, plot]] : ["domain", [domains]];
  for (const panel of panels) panel.refresh();
  if (here()[subject] === update[subject]) detail.refresh();
}

function onRefresh() {
  for (const panel of [detail, leaderboard, plot, domains]) panel.refresh();
}

addEventListener("hashchange", followAddress);
new ResizeObserver(() => plot.refresh()).observe(element("plot"));
element("text").addEventListener("input", () => explanation.redraw());
drawer.addEventListener("click", (event) => event.target === drawer && drawer.close());
drawer.addEventListener("close", () => {
  if (!drawer.open && (here().photo || here().domain)) location.hash = linkToDetail({});
});

showFigures();
followAddress();
listen({ update: onUpdate, refresh: onRefresh, pulse: showPulse }, showDisconnected);
