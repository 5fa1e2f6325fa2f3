// Small pieces that several views share.

import { html, svg } from "./dom.js";
import { here, linkTo } from "./place.js";

export const count = (number) => Math.round(number).toLocaleString("en");

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export function signed(number, digits = 1) {
  const size = Math.abs(number).toFixed(digits);
  return (Number(size) ? (number < 0 ? "−" : "+") : "") + size;
}

export const empty = (title, ...advice) =>
  html("div", { class: "empty" }, html("strong", {}, title), html("p", {}, advice));

export const note = (...children) => html("p", { class: "note" }, children);

export const name = (text, href, isChosen = false) =>
  html(href ? "a" : "span", { href, class: "name", dir: "auto", title: text, "aria-current": isChosen && "true" }, text);

export const stats = (entries) =>
  html(
    "dl",
    { class: "stats" },
    entries.map(([label, ...value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value))),
  );

// `columns` are [heading, class]; `rows` are [key, ...cells].
export function table(label, columns, rows, { showHeadings = true } = {}) {
  const headings = columns.map(([heading, kind]) => html("th", { scope: "col", class: kind }, html("span", {}, heading)));
  const line = ([key, ...cells]) =>
    html("tr", { "data-key": key }, cells.map((cell, place) => html("td", { class: columns[place][1] }, cell)));
  return html(
    "table",
    { "aria-label": label, class: !showHeadings && "bare" },
    html("thead", {}, html("tr", {}, headings)),
    html("tbody", {}, rows.map(line)),
  );
}

// `options` are [text, value], and `also` is what else a choice resets.
export function choice(label, parameter, options, also = {}) {
  const link = ([text, value]) => {
    const isChosen = (here()[parameter] ?? null) === value;
    return html("a", { href: linkTo({ [parameter]: value, ...also }), "aria-current": isChosen && "true" }, text);
  };
  return html("nav", { class: "choice", "aria-label": label }, options.map(link));
}

export function pager(label, parameter, size, page) {
  const offset = Number(here()[parameter] ?? 0);
  if (!offset && page.next === null) return null;
  // At either end the link stays, so that the keyboard keeps its place.
  const step = (text, to) =>
    html("a", { href: linkTo({ [parameter]: to ?? offset }), "aria-disabled": to === null && "true" }, text);
  return html(
    "nav",
    { class: "pager", "aria-label": `Pages of ${label}` },
    html("span", {}, page.rows.length ? `${count(offset + 1)}–${count(offset + page.rows.length)}` : ""),
    step("Previous", offset ? Math.max(0, offset - size) : null),
    step("Next", page.next),
  );
}

export const verdict = (row) => `${counted(row.complaints, "complaint")}, ${count(row.praise)} in praise`;

export const largest = (rows) => Math.max(1, ...rows.flatMap((row) => [row.praise, row.complaints]));

// Complaints go left of the middle, and praise right.
export function balance(row, scale) {
  const [left, right] = [row.complaints, row.praise].map((number) => (number ? Math.max(1, (50 * number) / scale) : 0));
  const bar = (kind, x, width) => svg("rect", { class: kind, x: `${x}%`, width: `${width}%`, y: 4, height: 10, rx: 2 });
  const figure = (number, place) => number > 0 && svg("text", { y: 13, ...place }, count(number));
  return svg(
    "svg",
    { class: "balance", role: "img", "aria-label": verdict(row) },
    bar("complaint", 50 - left, left),
    bar("praise", 50, right),
    svg("line", { class: "axis", x1: "50%", x2: "50%", y2: 18 }),
    figure(row.complaints, { x: `${50 - left}%`, dx: -5, "text-anchor": "end" }),
    figure(row.praise, { x: `${50 + right}%`, dx: 5 }),
  );
}

// Spans are {start, end, kind, title}. They count code points, which a string's own indexes don't.
export function marked(text, spans) {
  const points = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const { start, end, kind, title } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    pieces.push(points.slice(done, from).join(""));
    pieces.push(html("mark", { class: kind, title }, points.slice(from, end).join("")));
    done = end;
  }
  return html("p", { class: "quote", dir: "auto" }, pieces, points.slice(done).join(""));
}

export const wordSpans = (evidence) =>
  evidence.map(({ start, end, axis, weight }) => ({
    start,
    end,
    kind: `${weight < 0 ? "complaint" : "praise"} ${axis}`,
    title: `${axis.toUpperCase()} ${signed(weight, 2)}`,
  }));

export const byline = (...facts) =>
  html("p", { class: "byline" }, facts.filter(Boolean).map((fact) => html("bdi", {}, fact)));
