// Search over every record that the page holds.

/** How well a record matches, best first. */
const MATCH = { id: 0, number: 1, title: 2, idOrTitle: 3, text: 4 };
const RESULTS_TABLE = {
  columns: "trio",
  headings: ["Record", "Where or when", "Status"],
  cellsOf: resultCells,
};

/** Return text without its accents and capitals. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// Worked out at the first search, which most visits never make.
let searchEntries;

function searchEntryOf(record) {
  const id = folded(record.id);
  const title = folded(record.title);
  const passages = (record.passages ?? []).map((passage) => passage.text);
  const fields = Object.values(record.fields ?? {}).map(valueInWords);
  const { kind, status, standing, result, file, scope } = record;
  const rest = [sortOf(record), kind, status, standing, result, file, scope, passages, fields];
  return {
    record,
    // The ways in which the commands let a record be named.
    names: [id, id.replace(/^(rule|failure)\//, ""), folded(file ?? "")],
    number: numberOfRule(id),
    title,
    idAndTitle: `${id} ${title}`,
    everything: `${id} ${title} ${folded(rest.flat().join(" "))}`,
  };
}

/** Return 19 for `rule/0019`, `rule/adr-019` and a typed `019`, or else undefined. */
function numberOfRule(name) {
  return name.match(/^(?:rule\/)?(?:\D*[/-])?0*(\d+)$/)?.[1];
}

function matchOf(entry, query, words) {
  const holdsAll = (text) => words.every((word) => text.includes(word));
  if (entry.names.includes(query)) return MATCH.id;
  if (isNumberOf(entry, query)) return MATCH.number;
  if (holdsAll(entry.title)) return MATCH.title;
  if (holdsAll(entry.idAndTitle)) return MATCH.idOrTitle;
  if (holdsAll(entry.everything)) return MATCH.text;
  return undefined;
}

function isNumberOf(entry, query) {
  if (entry.record.type !== "rule" || !/^(rule\/)?\d+$/.test(query)) return false;
  return entry.number === numberOfRule(query);
}

/** Return the ids of the records that a query names, or that hold all its words, best first. */
function matching(typed) {
  searchEntries ??= [...records.values()].map(searchEntryOf);
  const query = folded(typed).trim();
  const words = query.split(/\s+/);
  return searchEntries
    .map((entry) => ({ id: entry.record.id, match: matchOf(entry, query, words) }))
    .filter(({ match }) => match !== undefined)
    .sort((one, other) => one.match - other.match || amongEqualMatches(one.id, other.id))
    .map(({ id }) => id);
}

/** Rules come first, as they do when a command is given a bare number. */
function amongEqualMatches(oneId, otherId) {
  const isRule = (id) => recordOf(id).type === "rule";
  const hasFile = (id) => Boolean(recordOf(id).file);
  if (isRule(oneId) !== isRule(otherId)) return isRule(otherId) - isRule(oneId);
  if (hasFile(oneId) !== hasFile(otherId)) return hasFile(otherId) - hasFile(oneId);
  return (recordOf(otherId).at ?? "").localeCompare(recordOf(oneId).at ?? "");
}

function searchTab() {
  const found = matching(route.q);
  return section({ title: "Search", count: found.length }, resultsList(found), leftOutNote());
}

function resultsList(found) {
  if (!found.length) return empty("No record holds all those words.");
  const groupOf = (id) => sortOf(recordOf(id));
  return filtered({ option: "sort", groupOf, draw: (ids) => table(RESULTS_TABLE, ids) }, found);
}

function resultCells(record) {
  const whereOrWhen = record.at ? dateCell(record) : html("span.notes", record.file);
  return [titled(record, sortOf(record)), whereOrWhen, badge(stateOf(record))];
}

function leftOutNote() {
  if (!data.left_out.length) return null;
  const command = html("code", commandOn("search --", route.q.trim()));
  return html("p.aside", "To search what this page left out too: ", command);
}
