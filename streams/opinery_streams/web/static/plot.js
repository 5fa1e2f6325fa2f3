// PO against GS.

import { get } from "./api.js";
import { html, svg } from "./dom.js";
import { count, counted, empty, name, note, signed } from "./parts.js";
import { linkToDetail } from "./place.js";

const FROM_EACH_END = 500;
const NAMED = 5;
const MARGIN = { left: 48, right: 8, top: 8, bottom: 40 };
const LABEL = { characters: 22, characterWidth: 6.2, height: 12 };

export async function drawPlot(container) {
  const { photos, isWhole } = await readPhotos();
  if (!photos.length) return empty("Nothing to plot yet", "Each photo appears here with its first comment.");
  const width = container.clientWidth;
  const height = Math.min(372, Math.max(280, width * 0.8));
  const x = scale(photos.map((row) => row.gs), MARGIN.left, width - MARGIN.right);
  const y = scale(photos.map((row) => row.po), height - MARGIN.bottom, MARGIN.top);
  const named = photos.filter(standsOut).sort((a, b) => a.po * a.gs - b.po * b.gs).slice(0, NAMED);
  const most = Math.max(...photos.map((row) => row.comments));
  const radius = (row) => (photos.length > 100 ? 0.55 : 1) * (3 + 3.5 * Math.sqrt(row.comments / most));
  const dot = (row) =>
    svg(
      "a",
      { "data-key": row.photo, href: linkToDetail({ photo: row.photo }), tabindex: -1 },
      svg("title", {}, `${row.photo}\nPO ${signed(row.po)}, GS ${signed(row.gs)}, ${counted(row.comments, "comment")}`),
      svg("circle", { class: standsOut(row) ? "dot standout" : "dot", cx: x(row.gs), cy: y(row.po), r: radius(row) }),
    );
  return [
    svg(
      "svg",
      { class: "chart", height, role: "img", "aria-label": `PO against GS, for ${counted(photos.length, "photo")}` },
      svg("rect", { class: "corner", x: x.from, y: y.to, width: x(0) - x.from, height: y(0) - y.to }),
      axes(x, y),
      svg("g", {}, photos.filter((row) => !standsOut(row)).map(dot)),
      svg("g", {}, photos.filter(standsOut).map(dot)),
      svg("g", {}, labels(named, photos, x, y)),
    ),
    html(
      "p",
      { class: "standouts" },
      html("span", { class: "key standout" }, "Good pictures of sad subjects"),
      named.length ? named.map((row) => name(row.photo, linkToDetail({ photo: row.photo }))) : "none so far",
    ),
    !isWhole && note(`The ${count(FROM_EACH_END)} photos at each end of each scale.`),
  ];
}

const standsOut = (row) => row.po > 0 && row.gs < 0;

async function readPhotos() {
  const end = ([by, worst]) => get("photos", { by, worst, limit: FROM_EACH_END });
  const first = await end(["po", false]);
  const others = first.next === null ? [] : await Promise.all([["po", true], ["gs", false], ["gs", true]].map(end));
  const photos = new Map([first, ...others].flatMap((page) => page.rows).map((row) => [row.photo, row]));
  // In a steady order, or the dots would jump and not glide.
  const byName = [...photos.keys()].sort().map((photo) => photos.get(photo));
  return { photos: byName, isWhole: first.next === null || photos.size < 2 * FROM_EACH_END };
}

// Maps values to pixels, with zero always inside.
function scale(values, from, to) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const span = most - least || 1;
  const [low, high] = [least - 0.08 * span, most + 0.08 * span];
  const rough = ((high - low) * 45) / Math.abs(to - from);
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) ticks.push(Number((n * step).toPrecision(6)));
  return Object.assign((value) => from + ((value - low) / (high - low)) * (to - from), { from, to, ticks });
}

function axes(x, y) {
  const text = (attributes, words) => svg("text", { "text-anchor": "middle", ...attributes }, words);
  const number = (tick) => String(tick).replace("-", "−");
  return svg(
    "g",
    {},
    x.ticks.map((tick) => [
      svg("line", { class: tick ? "grid" : "axis", x1: x(tick), x2: x(tick), y1: y.from, y2: y.to }),
      text({ x: x(tick), y: y.from + 15 }, number(tick)),
    ]),
    y.ticks.map((tick) => [
      svg("line", { class: tick ? "grid" : "axis", x1: x.from, x2: x.to, y1: y(tick), y2: y(tick) }),
      text({ x: x.from - 7, y: y(tick) + 4, "text-anchor": "end" }, number(tick)),
    ]),
    text({ x: (x.from + x.to) / 2, y: y.from + 34 }, "← sad subject · GS · happy subject →"),
    text({ transform: `translate(11 ${(y.from + y.to) / 2}) rotate(-90)` }, "PO · better photograph →"),
  );
}

// Each name goes right of its dot, or left, above or below: wherever it covers nothing. The list below has the rest.
function labels(rows, photos, x, y) {
  const taken = photos.map((row) => ({ x: x(row.gs), y: y(row.po), width: 10, height: 10 }));
  const overlap = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
  const isFree = (box) =>
    box.x - box.width / 2 > x.from && box.x + box.width / 2 < x.to && !taken.some((other) => overlap(box, other));
  return rows.map((row) => {
    const letters = Array.from(row.photo);
    const text = letters.slice(0, LABEL.characters).join("") + (letters.length > LABEL.characters ? "…" : "");
    const width = text.length * LABEL.characterWidth;
    const [aside, corner] = [width / 2 + 10, width / 2 - 8];
    const box = [[aside, 0], [-aside, 0], [0, -15], [0, 15], [corner, -15], [corner, 15]]
      .map(([across, down]) => ({ x: x(row.gs) + across, y: y(row.po) + down, width, height: LABEL.height }))
      .find(isFree);
    if (!box) return null;
    taken.push(box);
    return svg("text", { class: "label", x: box.x, y: box.y + 4, "text-anchor": "middle" }, text);
  });
}
