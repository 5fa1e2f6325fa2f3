import { get } from "./api.js";
import { html, svg } from "./dom.js";
import { choice, count, empty, name, pager, signed, table } from "./parts.js";
import { here, linkToDetail } from "./place.js";

const ROWS = 10;
const COLUMNS = [
  ["#", "rank"],
  ["Photo", null],
  ["Quality", "number quality"],
  ["PO", "number"],
  ["GS", "number"],
  ["Comments", "number wide optional"],
];

export async function drawLeaderboard() {
  const { by, worst, photos: offset = 0 } = here();
  const page = await get("photos", { by, worst, offset, limit: ROWS });
  if (!page.rows.length && !offset) {
    return empty("No photos yet", "Send comments with ", html("code", {}, "opinery publish comments FILE"), ".");
  }
  const rows = page.rows.map((row, place) => [
    row.photo,
    count(Number(offset) + place + 1),
    name(row.photo, linkToDetail({ photo: row.photo })),
    [meter(row.quality), html("b", {}, row.quality.toFixed(2))],
    signed(row.po),
    signed(row.gs),
    count(row.comments),
  ]);
  return [
    html(
      "div",
      { class: "controls" },
      choice("Rank by", "by", [["Quality", null], ["PO", "po"], ["GS", "gs"]], { photos: null }),
      choice("Order", "worst", [["Highest", null], ["Lowest", "true"]], { photos: null }),
    ),
    table("Photos", COLUMNS, rows),
    pager("photos", "photos", ROWS, page),
  ];
}

function meter(quality) {
  const bar = (kind, percent) => svg("rect", { class: kind, width: `${percent}%`, height: 6, rx: 3 });
  const filled = Math.min(100, Math.max(0, 10 * quality));
  return svg("svg", { class: "meter optional", "aria-hidden": "true" }, bar("track", 100), bar("praise", filled));
}
