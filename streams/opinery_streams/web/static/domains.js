// Each domain's resources.

import { get } from "./api.js";
import { html } from "./dom.js";
import { balance, count, empty, largest, name, note, pager, table } from "./parts.js";
import { here, linkToDetail } from "./place.js";

const DOMAINS = 8;
const ROWS_IN_BRIEF = 5;
const ROWS_IN_FULL = 20;

export async function drawDomains() {
  const page = await get("domains", { offset: here().domains, limit: DOMAINS });
  if (!page.rows.length && !here().domains) {
    return empty("No reviews yet", "Send some with ", html("code", {}, "opinery publish reviews FILE"), ".");
  }
  const briefs = await Promise.all(page.rows.map(inBrief));
  return [html("div", { class: "domains" }, briefs), pager("domains", "domains", DOMAINS, page)];
}

async function inBrief(domain) {
  const { rows } = await get("resources", { domain, limit: ROWS_IN_BRIEF });
  const all = html("a", { href: linkToDetail({ domain }), "aria-label": `All resources of ${domain}` }, "All");
  const scale = largest(rows);
  const lines = rows.map((row) => [row.term, term(row), balance(row, scale)]);
  return html(
    "section",
    { "data-key": domain },
    html("header", {}, html("h3", {}, name(domain)), rows.length > 0 && all),
    rows.length
      ? table(domain, [["Resource", "label"], ["Complaints · praise", "bars"]], lines, { showHeadings: false })
      : note("No review speaks of using anything up yet."),
  );
}

export async function drawDomain({ domain, rows: offset }) {
  const page = await get("resources", { domain, offset, limit: ROWS_IN_FULL });
  const scale = largest(page.rows);
  const columns = [["#", "rank"], ["Resource", "label"], ["Complaints · praise", "bars"], ["Mentions", "number wide optional"]];
  const lines = page.rows.map((row) => [row.term, count(row.rank), term(row), balance(row, scale), count(row.mentions)]);
  return [
    html("p", { class: "kind" }, "Domain"),
    html("h2", { id: "drawer-title", dir: "auto" }, domain),
    table("Resources", columns, lines),
    pager("resources", "rows", ROWS_IN_FULL, page),
  ];
}

const term = (row) => name(row.term, linkToDetail({ domain: row.domain, resource: row.term }));
