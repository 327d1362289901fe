// What needs attention: signals, then incidents that owe a lesson, then the other debt.

const DEBTS_AT_FIRST = 5;
const FIRST_RULE_COMMAND = "akinator rule add TITLE --mandate TEXT";
const TILES = [
  { total: "debt", words: "Need attention", tab: "orient", tone: "wary" },
  { total: "disagreements", words: "Conflicts", tab: "rules", tone: "bad" },
  { total: "rules in force", words: "Rules in force", tab: "rules", tone: "" },
  { total: "lessons in use", words: "Lessons in use", tab: "lessons", tone: "" },
  { total: "shown to help", words: "Shown to help", tab: "lessons", tone: "good" },
  { total: "open problems", words: "Open problems", tab: "work", tone: "" },
];
const SIGNALS = {
  total: "signals",
  title: "Recurring signals",
  hint: "Seen again and again, and nothing explains them.",
  draw: signalItem,
};
const INCIDENTS = {
  total: "incidents",
  title: "Incidents that owe a lesson",
  hint: "Fixed and verified, but nothing learned.",
  draw: incidentItem,
};

function orientTab() {
  const { signals, incidents, other } = data.ooda.debt;
  const otherSections = [...Map.groupBy(other, (debt) => debt.kind)].map(([kind, debts]) => {
    const title = data.ooda.headings[kind];
    return debtSection({ total: `${kind} items`, title, draw: debtItem }, debts);
  });
  return [
    html("div.box.summary", TILES.map(tile)),
    data.warnings.map(warning),
    noDebtNotice(),
    debtSection(SIGNALS, signals),
    debtSection(INCIDENTS, incidents),
    otherSections,
  ];
}

/** Say why nothing is listed. Only a ledger that has records, all of them read, needs nothing. */
function noDebtNotice() {
  if (data.totals.debt) return null;
  if (data.warnings.length) return empty("No debt in what could be read.", "akinator check");
  if (!records.size) {
    return empty("This ledger is empty. Begin with a rule that you follow:", FIRST_RULE_COMMAND);
  }
  return empty("Nothing needs attention.");
}

function tile({ total, words, tab, tone }) {
  const count = data.totals[total];
  const number = html("b", figure(count));
  if (count > 0) number.className = tone;
  return html("a", { href: `#${tab}` }, number, html("span", words));
}

function debtSection({ total, title, hint, draw }, debts) {
  if (!debts.length) return null;
  const list = paged(html("div.box"), debts, draw, DEBTS_AT_FIRST);
  return section({ title, count: data.totals[total], hint }, list, cutNote(total));
}

function signalItem({ key, count, ids, text, commands }) {
  const notes = [badge(`seen ${times(count)}`, "wary"), idOrLink(key)];
  return itemWithCommands(ids.at(-1), text, notes, commands);
}

function incidentItem({ id, title, resolved_at, decision, outcome, commands }) {
  const notes = [idLink(id), html("span", `resolved ${day(resolved_at)}`)];
  if (decision) notes.push(link(".quiet", decision, "the fix"));
  notes.push(link(".quiet", outcome, "the proof"));
  return itemWithCommands(id, title, notes, commands);
}

function debtItem({ id, text, commands }) {
  return itemWithCommands(idAtPlace(id), text, idOrLink(id), commands);
}

function itemWithCommands(id, text, notes, commands) {
  const words = styled(text);
  const title = records.has(id) ? link(".title.step", id, words) : html("span.title", words);
  return html(
    "article.item",
    html("div", title, html("div.notes", notes)),
    html("div.commands", commands.map(commandLine)),
  );
}
