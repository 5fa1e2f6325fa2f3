// A typed text, read both as a review and as a comment.

import { post } from "./api.js";
import { html } from "./dom.js";
import { byline, marked, note, signed, wordSpans } from "./parts.js";

const LISTED = 30;

export async function drawExplanation(text) {
  if (!text.trim()) return [];
  const { usages, comment } = await post("explain", { text: text.toWellFormed() });
  const totals = `PO ${signed(comment.po, 2)} · GS ${signed(comment.gs, 2)} · quality ${comment.quality.toFixed(2)}`;
  return html(
    "div",
    { class: "pair" },
    reading(
      "As a product review",
      marked(text, usages.map(({ start, end, polarity }) => ({ start, end, kind: polarity }))),
      usages.map((usage) => finding(usage.polarity, usage.resource, usage.polarity, usage.reason)),
      !usages.length && note("Nothing is said to be used up or saved."),
    ),
    reading(
      "As a photo comment",
      marked(text, wordSpans(comment.evidence)),
      comment.evidence.map(({ word, target, axis, weight, negated, reason }) =>
        finding(
          weight < 0 ? "complaint" : "praise",
          word,
          `${axis.toUpperCase()} ${signed(weight, 2)}`,
          target && `about “${target}”`,
          negated && "negated",
          reason,
        ),
      ),
      note(comment.skipped ? `It would be skipped: ${comment.skipped}.` : totals),
    ),
  );
}

const finding = (kind, word, ...facts) => html("li", {}, html("b", { class: `key ${kind}` }, word), byline(...facts));

const reading = (title, text, findings, ending) =>
  html(
    "section",
    { "aria-label": title },
    html("h3", {}, title),
    text,
    html("ul", { class: "findings" }, findings.slice(0, LISTED)),
    findings.length > LISTED && note(`And ${findings.length - LISTED} more.`),
    ending,
  );
