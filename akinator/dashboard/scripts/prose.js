// A record's own text, in the passages that `prose.py` cut it into.

const PASSAGES_AT_FIRST = 20;
const RECORD_ID = /\b([kopda]-[0-9a-z]+)\b/;
const LIST_ITEM = /^\s*([-*+]|\d+[.)]) /;
const TABLE_RULE = /^\s*\|( *:?-+:? *\|)+\s*$/;

function ownText({ passages = [], is_cut }) {
  const parts = [];
  if (passages.length) {
    parts.push(paged(html("div.prose"), passages, passageElement, PASSAGES_AT_FIRST));
  }
  if (is_cut) parts.push(html("p.aside", "The text is cut short here."));
  return parts;
}

function passageElement({ kind, text }) {
  if (kind === "heading") return html("h4", styled(text));
  if (kind === "code") return html("pre", text);
  const rows = tableRowsOf(text);
  if (rows) return html("table", rows.map(tableRow));
  if (LIST_ITEM.test(text)) return html("p.list", styledWithLinks(text));
  return html("p", styledWithLinks(text));
}

/** Return the cells of a passage that can only be a table, or else null. */
function tableRowsOf(text) {
  const [head, rule = "", ...body] = text.split("\n");
  if (!TABLE_RULE.test(rule)) return null;
  const lines = [head, ...body].map((line) => line.trim());
  if (!lines.every((line) => line.startsWith("|") && line.endsWith("|"))) return null;
  const rows = lines.map((line) => line.slice(1, -1).split("|"));
  // A row with more cells than the others has a pipe in its text, which must stay in sight.
  if (rows.some((cells) => cells.length !== rows[0].length)) return null;
  return rows;
}

function tableRow(cells) {
  const contents = cells.map((cell) => html("td", styledWithLinks(cell.trim())));
  return html("tr", contents);
}

const styledWithLinks = (text) => styled(text).map(withLinks);

/** In a piece of plain text, make each id of a record on this page a link. */
function withLinks(piece) {
  if (piece instanceof Node) return piece;
  return piece.split(RECORD_ID).map((word) => {
    if (RECORD_ID.test(word) && records.has(word)) return idLink(word);
    return word;
  });
}
