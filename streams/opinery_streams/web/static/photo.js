// What stands behind one photo's scores.

import { get } from "./api.js";
import { html } from "./dom.js";
import { balance, byline, count, counted, largest, marked, name, note, signed, stats, table, wordSpans } from "./parts.js";

const FEATURES = 8;
const COLUMNS = [["Feature", "label"], ["Words against · for", "bars"], ["PO", "number"]];

export async function drawPhoto({ photo }) {
  const { row, rank, ranked_photos: ranked, features, comments } = await get("photo", { photo, limit: 100 });
  const scale = largest(features);
  const featureRows = features
    .slice(0, FEATURES)
    .map((each) => [each.feature, name(each.feature ?? "in general"), balance(each, scale), signed(each.po)]);
  return [
    html("p", { class: "kind" }, "Photo"),
    html("h2", { id: "drawer-title", dir: "auto" }, photo),
    stats([
      ["Rank", rank ? [count(rank), html("small", {}, `of ${count(ranked)}`)] : "–"],
      ["Quality", row.quality.toFixed(2)],
      ["PO", signed(row.po)],
      ["GS", signed(row.gs)],
    ]),
    features.length > 0 && [html("h3", {}, "By feature"), table("PO by feature", COLUMNS, featureRows)],
    html("h3", {}, counted(row.comments, "comment")),
    comments.length < row.comments && note(`${count(comments.length)} are shown, and summed by feature.`),
    note(
      "Words that scored are marked ",
      html("mark", { class: "praise" }, "for"),
      " or ",
      html("mark", { class: "complaint" }, "against"),
      " the photograph, or ",
      html("mark", { class: "gs" }, "underlined"),
      " if they are about its subject.",
    ),
    html("ul", { class: "quotes" }, comments.map(comment)),
  ];
}

const comment = ({ id, text, evidence, author, time, po, gs }) =>
  html(
    "li",
    { "data-key": id },
    marked(text, wordSpans(evidence)),
    byline(author, time?.slice(0, 10), `PO ${signed(po)}`, `GS ${signed(gs)}`),
  );
