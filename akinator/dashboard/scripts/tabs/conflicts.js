// Conflicts, for the Rules tab and for the panel of a rule that is in one.

const CONFLICTS_AT_FIRST = 3;
const conflictsByRule = groupConflictsByRule();

function groupConflictsByRule() {
  const byRule = new Map();
  for (const conflict of data.conflicts) {
    for (const rule of new Set(conflict.rules)) {
      if (!byRule.has(rule)) byRule.set(rule, []);
      byRule.get(rule).push(conflict);
    }
  }
  return byRule;
}

function conflictsSection() {
  if (!data.conflicts.length) return null;
  const header = {
    title: "Conflicts",
    count: data.totals.disagreements,
    hint: "Two mandates that cannot both hold for one file.",
  };
  return section(header, conflictCards(data.conflicts), cutNote("conflicts"));
}

function weakerMatchesNote() {
  const count = data.totals["weaker matches"];
  if (!count) return null;
  const command = html("code", "akinator conflicts --possible");
  const text = `Weaker matches between rules, not shown as conflicts: ${figure(count)}. `;
  return html("p.aside", text, command);
}

/** Repeats of one disagreement share a card, as they share a number in `akinator conflicts`. */
function conflictCards(conflicts) {
  const groups = Map.groupBy(conflicts, (conflict) => conflict.group);
  return paged(html("div.stack"), [...groups.values()], conflictCard, CONFLICTS_AT_FIRST);
}

function conflictCard(group) {
  const [first] = group;
  const header = html("header", html("span.title", first.reason));
  if (first.example_path) {
    header.append(html("span.notes", "both govern", html("code", first.example_path)));
  }
  const sides = html("div.sides", first.mandates.map(quotedMandate));
  return html("article.box.conflict", header, sides, repeatsOf(group), remediesFor(first));
}

/** Build the folded list of a group's mandates other than the first two. */
function repeatsOf(group) {
  const mandates = group.flatMap((conflict) => conflict.mandates);
  const distinct = new Map(mandates.map((mandate) => [JSON.stringify(mandate), mandate]));
  const repeats = [...distinct.values()].slice(group[0].mandates.length);
  if (!repeats.length) return null;
  const words = `The same disagreement involves ${counted(repeats.length, "more mandate")}`;
  const quotes = html("div.sides", repeats.map(quotedMandate));
  const details = html("details", html("summary", words), quotes);
  const restore = (isOpen) => details.toggleAttribute("open", isOpen);
  return remembering(details, { read: () => details.open, restore });
}

function remediesFor(conflict) {
  const offered = {};
  const [one, other] = conflict.mandates;
  if (one.file === other.file) offered["To resolve it"] = "Edit one of the two lines.";
  for (const { name, command } of data.remedies[conflict.match]) {
    offered[`To ${name}`] = commandLine(command);
  }
  return html("div.remedies", facts(offered));
}

function quotedMandate({ text, heading, rule, file, line }) {
  const quote = html("blockquote");
  // A heading such as "Do NOT" can turn the words under it round, so it is quoted with them.
  if (heading && !/^mandatory rules/i.test(heading)) quote.append(html("p.notes", heading));
  quote.append(html("p.typed", styled(text)));

  // The whole path is given, since two folders may each have an AGENTS.md.
  const place = `${file}:${line}`;
  if (rule.endsWith(file)) {
    quote.append(html("div.notes", link(".id.blue.step", rule, place)));
  } else {
    quote.append(html("div.notes", link(".id.blue.step", rule, rule), html("span", place)));
  }
  return quote;
}
