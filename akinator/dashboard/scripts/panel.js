// One record: its own words first, then what it cites, its lineage and what came of it.

const panel = byId("panel");
const MENTIONS_AT_FIRST = 5;
const COMMIT_DIGITS = 12;
const WIDEN_ICON = "M5 5 2 8l3 3M11 5l3 3-3 3M2 8h12";
const CLOSE_ICON = "m4 4 8 8M12 4l-8 8";
const FIELD_NAMES = {
  why: "Why",
  detail: "Detail",
  key: "Key",
  keys: "Keys",
  severity: "Severity",
  cost: "Cost",
  grants: "Grants",
  category: "Category",
  env: "Environment",
  run: "Run",
};

function showPanel() {
  const isOpen = route.id !== "";
  panel.hidden = !isOpen;
  document.body.classList.toggle("reading", isOpen);
  if (!isOpen) {
    fill(panel);
    return;
  }
  const record = recordOf(route.id);
  fill(panel, panelHeader(record), html("div.content", recordParts(record)));
  panel.scrollTop = 0;
}

function widenPanel() {
  if (!route.id) return;
  document.body.classList.toggle("wide");
  // A lineage chooses its width when it is first drawn.
  showPanel();
  panel.focus();
}

function panelHeader(record) {
  return html(
    "header",
    html(`span.sort.${hueOf(record)}`, sortOf(record)),
    html("span.id", record.id),
    iconButton("widen", "Widen or narrow (w)", WIDEN_ICON, widenPanel),
    iconButton("close", "Close (Esc)", CLOSE_ICON, () => go({ id: "" })),
  );
}

function iconButton(name, title, path, onclick) {
  const icon = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: path }));
  return html(`button.icon.${name}`, { onclick, title, "aria-label": title }, icon);
}

const part = (heading, ...content) => html("section", html("h3", heading), content);

function recordParts(record) {
  if (record.type === "absent") {
    const words = "This page does not hold that record. The ledger may:";
    return empty(words, commandOn("show", record.id));
  }
  return [
    titleOf(record),
    html("div.notes", badge(standingOf(record)), badge(record.result), byline(record)),
    ownText(record),
    facts(factsOf(record)),
    playbookPart(record),
    effectPart(record),
    sourceParts(record),
    lineagePart(record),
    conflictsPart(record),
    dependantsPart(record),
    commandFor(record),
  ];
}

/** A log record's title is its whole text, which may run over several lines. */
function titleOf(record) {
  const [firstLine, ...otherLines] = record.title.split("\n");
  const heading = html("h2.typed", styled(firstLine));
  if (!otherLines.length) return heading;
  return [heading, html("div.prose", html("p", styled(otherLines.join("\n"))))];
}

function byline({ at, fields = {} }) {
  if (!at) return null;
  let words = moment(at);
  if (fields.by) words += ` by ${fields.by}`;
  if (fields.role) words += ` as ${fields.role}`;
  return html("span", words);
}

function factsOf(record) {
  const lesson = lessons.get(record.id) ?? {};
  const known = {};
  if (record.type === "decision" && record.kind !== "general") known.Class = record.kind;
  const replacements = successionOf(record.id).filter(isRuleInForce);
  if (replacements.length) known["In force now"] = html("span.notes", replacements.map(idLink));
  if (record.scope && !playbookRules.has(record.id)) {
    known.Scope = html("code.scope", scopeInWords(record));
  }
  const { forbid, except: exceptions } = record.fields ?? {};
  if (forbid) known.Forbids = forbid.map(patternLine);
  if (exceptions?.length) known["Except in"] = html("code.scope", exceptions.join(", "));
  known.Validity = lesson.reason;
  if (lesson.expires) known.Expires = day(lesson.expires);
  if (failures.has(record.id)) Object.assign(known, failureFacts(failures.get(record.id)));
  const fields = { category: lesson.category, env: lesson.env, ...record.fields };
  for (const [field, name] of Object.entries(FIELD_NAMES)) {
    known[name] = valueInWords(fields[field]);
  }
  if (record.file) known.File = html("code.scope", record.file);
  return known;
}

function failureFacts({ count, date, commits, paths, came_back }) {
  const known = { Seen: times(count), Fixed: date };
  if (commits.cause) known["Brought by"] = commitId(commits.cause);
  if (commits.fix) known["Ended by"] = commitId(commits.fix);
  if (came_back) known.Since = "The reverted change came back.";
  if (paths.length) known.Paths = html("code.scope", paths.join("\n"));
  return known;
}

const commitId = (id) => html("code.scope", { title: id }, id.slice(0, COMMIT_DIGITS));

function patternLine({ label, value }) {
  return html("div.notes", html("code", value), html("span", label));
}

function playbookPart({ id }) {
  const rule = playbookRules.get(id);
  if (!rule) return null;
  const note = html("p.notes", rule.note);
  return part("As a playbook rule", note, playbookTerms(rule), replayReport(rule.replay));
}

function effectPart({ id }) {
  const effect = effects.get(id);
  if (!effect) return null;
  const verdict = html("div.notes", badge(effect.verdict), html("span", effect.reason));
  const parts = [verdict];
  if (isMeasured(effect)) {
    parts.push(html("p.notes", `${effectInWords(effect)}; ${armsInWords(effect)}`));
    parts.push(html("div", intervalPlot(effect), axis()));
  }
  return part("Its effect", html("div.box.effect", parts, associationNote(effect.association)));
}

function associationNote({ starts, outcomes = {} }) {
  if (!starts) return null;
  const results = Object.entries(outcomes).map(([result, count]) => `${figure(count)} ${result}`);
  let words = `Carried by ${counted(starts, "start")}`;
  if (results.length) words += `: ${results.join(", ")}`;
  return html("p.notes", `${words}. That is association, not effect.`);
}

function conflictsPart({ id }) {
  if (!conflictsByRule.has(id)) return null;
  return part("Its conflicts", conflictCards(conflictsByRule.get(id)));
}

function sourceParts({ sections = [], more_sources, withheld }) {
  const parts = sections.map(({ heading, items }) => {
    const cited = items.map((item) => ({ ...item, label: comesFrom(item.why) }));
    return part(heading, mentions(cited));
  });
  parts.push(notOnThisPage(more_sources, BEFORE));
  if (withheld) {
    const kept = withheld.map((id) => ({ id, label: "withheld" }));
    parts.push(part("What a trial withheld", mentions(kept)));
  }
  return parts;
}

function lineagePart(record) {
  const isLinked = record.sections || record.more_dependants || dependantsOf(record.id).length;
  if (!isLinked) return null;
  return part("Lineage", lineageOf(record.id));
}

function dependantsPart(record) {
  const citing = dependantsOf(record.id).map(({ to, why }) => ({ id: to, label: leadsTo(why) }));
  const absent = notOnThisPage(record.more_dependants, AFTER);
  if (!citing.length) return absent;
  return part("What came of it", mentions(citing), absent);
}

/** Build a list of related records, each after the words that `show` has for the relation. */
function mentions(items) {
  return paged(html("div.box.table.mentions"), items, mentionRow, MENTIONS_AT_FIRST);
}

function mentionRow({ id, label, changed }) {
  const record = recordOf(id);
  const notes = [];
  // An id such as `rule/07` already says what it is.
  if (!id.includes("/")) notes.push(sortOf(record));
  if (record.at) notes.push(day(record.at));
  const badges = [badge(stateOf(record))];
  if (changed) badges.unshift(badge("changed since"));
  const relation = html("span.relation", label);
  return link(".row", id, relation, asCells([titled(record, ...notes), badges]));
}

function notOnThisPage(count, way) {
  if (!count) return null;
  return html("p.aside", `Not on this page: ${counted(count, "more record")} ${way.words}.`);
}

function commandFor({ id, type }) {
  if (type === "unknown") return null;
  // A work is no record, so only `graph` knows it.
  if (type === "work") return commandLine(commandOn("graph", id));
  return commandLine(commandOn("show", id));
}
