// What happened: decisions, problems and starts.

const MOST_IDS_IN_A_CELL = 3;
const DECISIONS_TABLE = {
  columns: "log",
  headings: ["Decision", "Drew on", "Outcome", "Date"],
  cellsOf: decisionCells,
};
const PROBLEMS_TABLE = {
  columns: "log",
  headings: ["Problem", "Status", "Outcome", "Date"],
  cellsOf: problemCells,
  atFirst: 10,
};
const STARTS_TABLE = {
  columns: "log",
  headings: ["Work", "Carried", "Outcome", "Date"],
  cellsOf: startCells,
};

const dateCell = (record) => html("time.notes", { title: moment(record.at) }, day(record.at));

function decisionsTab() {
  if (!data.decisions.length) {
    return empty("There are no decisions yet.", "akinator decide TEXT --on ID");
  }
  const groupOf = (id) => recordOf(id).kind ?? "general";
  const list = filtered({ groupOf, draw: (ids) => table(DECISIONS_TABLE, ids) }, data.decisions);
  const header = { title: "Decisions", count: data.totals.decisions, hint: "Newest first." };
  return section(header, list, cutNote("decisions"));
}

function decisionCells(decision) {
  const basis = sourcesOf(decision.id).filter((edge) => ["rests on", "cites"].includes(edge.why));
  const chips = basis.slice(0, MOST_IDS_IN_A_CELL).map(basisChip);
  if (basis.length > chips.length) chips.push(`+${basis.length - chips.length}`);
  return [
    titled(decision, decision.kind, decision.fields?.by),
    html("span.notes", chips),
    badge(stateOf(decision)),
    dateCell(decision),
  ];
}

/** A decision merely "cites" a record that it could no longer rest on, which is struck out. */
function basisChip({ from, why }) {
  if (why === "cites") return html("span.id.ended", from);
  return html(`span.id.${hueOf(recordOf(from))}`, from);
}

function workTab() {
  if (!data.problems.length && !data.starts.length) {
    return empty("No work has been recorded yet.", "akinator start WORK");
  }
  return [problemsSection(), startsSection()];
}

function problemsSection() {
  if (!data.problems.length) return null;
  const isClosed = (id) => ["resolved", "corrected"].includes(recordOf(id).status);
  const openFirst = data.problems.toSorted((one, other) => isClosed(one) - isClosed(other));
  const header = { title: "Problems", count: data.totals.problems, hint: "Open ones first." };
  return section(header, table(PROBLEMS_TABLE, openFirst), cutNote("problems"));
}

function problemCells(problem) {
  return [
    titled(problem, problem.fields?.severity, problem.fields?.by),
    badge(problem.status),
    badge(problem.result),
    dateCell(problem),
  ];
}

function startsSection() {
  if (!data.starts.length) return null;
  const groupOf = (id) => stateOf(recordOf(id)) ?? "no outcome";
  const list = filtered({ groupOf, draw: (ids) => table(STARTS_TABLE, ids) }, data.starts);
  const hint = "Work, and what its briefing carried.";
  return section({ title: "Starts", count: data.totals.starts, hint }, list, cutNote("starts"));
}

function startCells(start) {
  const given = sourcesOf(start.id).filter((edge) => edge.why === "given");
  let carried = counted(given.length + (start.more_sources ?? 0), "record");
  if (start.withheld) carried += `, ${start.withheld.length} withheld`;
  return [
    titled(start, start.fields?.category, start.fields?.run),
    html("span.notes", carried),
    badge(stateOf(start)),
    dateCell(start),
  ];
}
