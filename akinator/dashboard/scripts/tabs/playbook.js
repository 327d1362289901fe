// Rules that were promoted from verified cases, each with its evidence.

const PLAYBOOK_RULES_AT_FIRST = 20;
const DISAGREEMENTS_AT_FIRST = 3;
const CLOSED_STATUSES = ["rejected", "superseded", "retired", "deprecated"];

function playbookTab() {
  if (!data.playbook) return noPlaybookNotice();
  const { rules, cases, advice } = data.playbook;
  const closed = rules.filter((rule) => CLOSED_STATUSES.includes(rule.status));
  const promoted = rules.filter((rule) => !CLOSED_STATUSES.includes(rule.status));

  const parts = [caseTiles(cases)];
  if (advice) parts.push(warning(advice));
  const hint = "Each is replayed on every recorded case.";
  parts.push(
    section({ title: "Promoted rules", count: promoted.length, hint }, ruleCards(promoted)),
  );
  if (closed.length) {
    parts.push(section({ title: "Rejected or ended", count: closed.length }, ruleCards(closed)));
  }
  return parts;
}

function noPlaybookNotice() {
  const trouble = data.warnings.find((text) => text.startsWith("The playbook"));
  if (trouble) return warning(trouble);
  return empty("This ledger has no playbook.", "akinator playbook init SPEC");
}

function caseTiles(countsByStanding) {
  const tiles = Object.entries(countsByStanding).map(([standing, count]) => {
    const words = standing === "no action" ? "Cases with no action" : `Cases ${standing}`;
    return html("div", html("b", figure(count)), html("span", words));
  });
  if (!tiles.length) return null;
  return html("div.box.summary", tiles);
}

function ruleCards(rules) {
  if (!rules.length)
    return empty("No rule is proposed or in service.", "akinator playbook propose");
  const actingFirst = rules.toSorted((one, other) => other.acts - one.acts);
  return paged(html("div.stack"), actingFirst, ruleCard, PLAYBOOK_RULES_AT_FIRST);
}

function ruleCard(rule) {
  const record = recordOf(rule.id);
  const title = link(".title.step", rule.id, record.title);
  const notes = html("div.notes", idLink(rule.id), rule.note);
  const header = html(
    "header",
    html("div", title, notes),
    badge(standingOf(record) ?? rule.status),
  );
  const terms = html("div", playbookTerms(rule));
  if (rule.status === "proposed") terms.append(commandLine(commandOn("playbook approve", rule.id)));
  const sides = html("div.sides", terms, html("div", replayReport(rule.replay)));
  return html("article.box.promoted", header, sides);
}

/** Build the list of what a rule answers, and when. A rule that does not load has none of it. */
function playbookTerms({ when, diagnosis, intent, preset, fires, shadow, error_bound }) {
  const terms = {};
  if (when) terms.When = html("code", when.replaceAll(" && ", "\n&& "));
  terms.Diagnosis = diagnosis;
  terms.Action = preset ? `${intent} (${preset})` : intent;
  if (when) terms["Error bound"] = error_bound.text;
  if (shadow.needed) {
    const agreeing = `${shadow.agreeing} of ${shadow.needed} agreeing`;
    terms.Shadow = `${agreeing}, ${shadow.disagreeing} disagreeing`;
  }
  if (fires) terms.Answered = counted(fires, "situation");
  return facts(terms);
}

function replayReport(replay) {
  const shares = [
    { tone: "good", count: replay.verified, words: "agree, verified" },
    { tone: "soft", count: replay.agree - replay.verified, words: "agree, unverified" },
    { tone: "wary", count: replay.overruled, words: "overruled" },
    { tone: "bad", count: replay.disagree, words: "disagree" },
    { tone: "plain", count: replay.missed, words: "missed" },
  ].filter((share) => share.count > 0);
  const bar = shares.map(({ tone, count }) => html(`span.${tone}`, { style: { flexGrow: count } }));
  const legend = shares.map(({ tone, count, words }) => {
    return html(`span.${tone}`, `${figure(count)} ${words}`);
  });

  const parts = [
    html("p", `Matches ${figure(replay.matched)} of ${counted(replay.cases, "case")}`),
    html("div.bar", bar),
    html("div.notes.legend", legend),
  ];
  if (replay.outside_cap) {
    parts.push(html("p.notes", `${figure(replay.outside_cap)} outside the cap`));
  }
  parts.push(paged(html("div"), replay.disagreements, disagreementLine, DISAGREEMENTS_AT_FIRST));
  parts.push(replay.cautions.map((caution) => warning(`Caution: ${caution}.`)));
  return html("div.replay", parts);
}

function disagreementLine(disagreement) {
  let words = `${disagreement.entity}: ${disagreement.answer}, ${disagreement.standing}`;
  if (disagreement.reason) words += ` (${disagreement.reason})`;
  return html("div.notes", idLink(disagreement.case), html("span", words));
}
