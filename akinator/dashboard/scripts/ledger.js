// The data, and the look-ups that the views share.

const data = JSON.parse(byId("data").textContent);

// Ids are users' text, and may be `__proto__`, so look-ups go through maps.
const keyed = (rows) => new Map(rows.map((row) => [row.id, row]));
const records = keyed(Object.values(data.records));
const lessons = keyed(data.lessons);
const effects = keyed(data.effects);
const failures = keyed(data.failures);
const playbookRules = keyed(data.playbook?.rules ?? []);

/** Return a record, or a stand-in for one that the page left out. */
const recordOf = (id) => records.get(id) ?? { id, type: "absent", title: "Not on this page" };

/** Return the id of the record that holds a `FILE:LINE`. Any other id is returned as it is. */
function idAtPlace(place) {
  const [, file] = place.match(/^(.+):\d+$/) ?? [];
  if (!file || records.has(place)) return place;
  return [...records.values()].find((record) => record.file === file)?.id ?? place;
}

/** Return the words for an edge, as read along its arrow or against it. */
const leadsTo = (why) => data.phrases[why].leads_to;
const comesFrom = (why) => data.phrases[why].comes_from;

/** Return the edges from what a record cites. */
function sourcesOf(id) {
  const citations = (recordOf(id).sections ?? []).flatMap((section) => section.items);
  return citations.map((cited) => ({ from: cited.id, to: id, why: cited.why }));
}

// Worked out on first use, since most visits to a tab never need it.
let edgesBySource;

/** Return the edges to what cites a record, the most telling first. */
function dependantsOf(id) {
  edgesBySource ??= Map.groupBy([...records.keys()].flatMap(sourcesOf), (edge) => edge.from);
  const edges = edgesBySource.get(id) ?? [];
  return edges.toSorted(
    (one, other) => dullness(one) - dullness(other) || filesThenLatest(one.to, other.to),
  );
}

/** Starts are routine, and a mere mention says least, unless it is an outcome. */
function dullness(edge) {
  if (edge.why === "given") return 1;
  if (edge.why === "about" && recordOf(edge.to).kind !== "outcome") return 2;
  return 0;
}

/** Compare two ids for a sort. Only log records have a time. */
function filesThenLatest(oneId, otherId) {
  const oneAt = recordOf(oneId).at;
  const otherAt = recordOf(otherId).at;
  if (oneAt && otherAt) return otherAt.localeCompare(oneAt);
  return Boolean(oneAt) - Boolean(otherAt);
}

/** Return a record's status, or what overrides it: an active rule may be suspended. */
const standingOf = (record) => record.standing ?? record.status;

/** Return the one word for how a record stands or turned out. */
function stateOf(record) {
  // A correction outweighs any outcome, and a problem has a status of its own.
  if (record.status === "corrected" || record.type === "problem") return record.status;
  return record.result ?? standingOf(record);
}

const isRuleInForce = (id) => recordOf(id).type === "rule" && standingOf(recordOf(id)) === "active";

/** Return the successors of a record, theirs and so on, nearest first. */
function successionOf(id) {
  const line = new Set([id]);
  // A set's loop also visits what is added on the way, and visits nothing twice in a cycle.
  for (const member of line) {
    const replacements = dependantsOf(member).filter((edge) => edge.why === "superseded by");
    replacements.forEach((edge) => line.add(edge.to));
  }
  return [...line].slice(1);
}

/** Return what to call a record: its type, or its kind where that says more. */
function sortOf({ type, kind }) {
  if (type === "absent" || type === "unknown") return "record";
  if (kind === "start" || kind === "outcome") return kind;
  if (type === "knowledge" && kind) return kind;
  return type;
}

const GOOD_WORDS = ["active", "accepted", "resolved", "confirmed", "helps", "verified"];
const WARY_WORDS = [
  ...["draft", "proposed", "candidate", "shadow", "mitigating", "verifying"],
  ...["stale", "expired", "changed since", "not acting", "unchecked", "came back"],
];
const BAD_WORDS = [
  ...["open", "failed", "corrected", "missing", "harms"],
  ...["invalid", "broken", "suspended", "in conflict"],
];

/** Return the class that colours a status, a result or a verdict. */
function toneOf(word) {
  if (GOOD_WORDS.includes(word)) return "good";
  if (WARY_WORDS.includes(word)) return "wary";
  if (BAD_WORDS.includes(word)) return "bad";
  return "plain";
}

const HUES = new Map([
  ["rule", "blue"],
  ["failure", "red"],
  ["problem", "red"],
  ["knowledge", "violet"],
  ["decision", "amber"],
  ["act", "teal"],
]);

/** Return the class that colours a record by its type. */
const hueOf = (record) => HUES.get(record.type) ?? "grey";
