// One resource, down to products, months and sentences.

import { get } from "./api.js";
import { html, svg } from "./dom.js";
import { balance, byline, choice, count, counted, largest, marked, name, note, pager, signed, table, verdict } from "./parts.js";
import { linkTo, linkToDetail } from "./place.js";

const PRODUCTS = 8;
const PERIODS = 36;
const IN_A_YEAR = { month: 12, quarter: 4, year: 1 };
const COLUMNS = [["Product", "label"], ["Complaints · praise", "bars"], ["Reviews", "number optional"], ["Score", "number wide score"]];
const TONES = { better: "praise", worse: "complaint" };
const MEANING =
  "A score is praise less complaints, as a share of reviews, raised or lowered by the figures that they state. With few " +
  "reviews it stays near the average. “Better” and “worse” compare a product with others of its kind.";

export async function drawResource({ domain, resource, product, period, per = "month", best, rows: offset }) {
  const about = { domain, resource };
  const during = { since: period, until: period };
  const [products, periods, sentences] = await Promise.all([
    get("products", { ...about, ...during, worst: !best, offset, limit: PRODUCTS }),
    get("periods", { ...about, product, per, limit: PERIODS }),
    get("sentences", { ...about, ...during, product }).catch((failure) => ({ failure })),
  ]);
  const filter = (parameter, value) =>
    value && html("a", { href: linkTo({ [parameter]: null }), "aria-label": `Stop showing only ${value}` }, name(value), "✕");
  return [
    html("p", { class: "kind" }, name(domain, linkToDetail({ domain }))),
    html("h2", { id: "drawer-title", dir: "auto" }, resource),
    html("p", { class: "filters" }, filter("product", product), filter("period", period)),
    part(
      "Products",
      choice("Order", "best", [["Most blamed", null], ["Most praised", "true"]], { rows: null }),
      products.rows.length ? productTable(products.rows, product) : products.notes.map((text) => note(text)),
      pager("products", "rows", PRODUCTS, products),
    ),
    part(
      "Over time",
      choice("Period", "per", [["Months", null], ["Quarters", "quarter"], ["Years", "year"]], { period: null }),
      periods.rows.length ? timeline(periods.rows, per, period) : note("This needs reviews with a time."),
    ),
    sentences.failure
      ? note(`The sentences can’t be shown: ${sentences.failure.message}`)
      : [
          part("Latest complaints", null, remarks(sentences.complaints, "complaint")),
          part("Latest praise", null, remarks(sentences.praise, "praise")),
        ],
  ];
}

const part = (title, controls, ...children) =>
  html("section", { "aria-label": title }, html("header", {}, html("h3", {}, title), controls), children);

function productTable(rows, chosen) {
  const scale = largest(rows);
  const link = ({ product }) => name(product, linkTo({ product: product === chosen ? null : product }), product === chosen);
  const line = (row) => [row.product, [link(row), typical(row)], balance(row, scale), count(row.reviews), score(row)];
  return [table("Products", COLUMNS, rows.map(line)), note(MEANING)];
}

const percent = (share) => `${signed(100 * share)}%`;

const score = (row) => [
  html("span", { title: `95% range: ${percent(row.low)} to ${percent(row.high)}` }, percent(row.score)),
  html("small", { class: `beneath ${TONES[row.verdict] ?? ""}` }, row.verdict),
];

const typical = ({ typical: value, unit, figures }) =>
  figures > 0 && html("small", { class: "beneath" }, `${value.toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}, from ${counted(figures, "review")}`);

// Praise rises from the middle, and complaints hang from it. `rows` come latest first.
function timeline(rows, per, chosen) {
  const periods = withoutGaps(rows, per);
  const [scale, middle, reach, width] = [largest(periods), 62, 56, 100 / periods.length];
  const column = (row, place) => {
    const [up, down] = [row.praise, row.complaints].map((number) => (reach * number) / scale);
    const thickness = Math.min(0.7 * width, 6);
    const across = { x: `${(place + 0.5) * width - thickness / 2}%`, width: `${thickness}%`, rx: 2 };
    const isChosen = row.period === chosen;
    const href = (row.praise || row.complaints) > 0 && linkTo({ period: isChosen ? null : row.period, rows: null });
    return svg(
      "a",
      { "data-key": row.period, href, "aria-current": isChosen && "true" },
      svg("title", {}, `${row.period}: ${verdict(row)}`),
      svg("rect", { class: "slot", x: `${place * width}%`, width: `${width}%`, height: 2 * middle, rx: 3 }),
      svg("rect", { class: "praise", ...across, y: middle - up, height: up }),
      svg("rect", { class: "complaint", ...across, y: middle, height: down }),
    );
  };
  return [
    svg(
      "svg",
      { class: "chart", height: 2 * middle },
      svg("g", {}, periods.map(column)),
      svg("line", { class: "axis", x2: "100%", y1: middle, y2: middle }),
    ),
    html(
      "p",
      { class: "note ends" },
      [periods[0].period, `longest bar: ${count(scale)}`, periods.at(-1).period].map((text) => html("span", {}, text)),
    ),
  ];
}

function withoutGaps(rows, per) {
  const periods = [];
  const known = new Map(rows.map((row) => [row.period, row]));
  let period = rows[0].period;
  while (period >= rows.at(-1).period && periods.length < PERIODS) {
    periods.unshift(known.get(period) ?? { period, praise: 0, complaints: 0 });
    period = previous(period, per);
  }
  return periods;
}

function previous(period, per) {
  let [year, place = 1] = period.match(/\d+/g).map(Number);
  if (--place === 0) [year, place] = [year - 1, IN_A_YEAR[per]];
  const ending = { month: `-${String(place).padStart(2, "0")}`, quarter: `-Q${place}`, year: "" }[per];
  return String(year).padStart(4, "0") + ending;
}

function remarks(found, kind) {
  const remark = ({ id, sentence, start, end, product, time }) =>
    html("li", { "data-key": id }, marked(sentence, [{ start, end, kind }]), byline(product, time?.slice(0, 10)));
  return found.length ? html("ul", { class: "quotes" }, found.map(remark)) : note("None.");
}
