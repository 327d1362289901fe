// Rules: where they conflict, how they came about, and all of them.

const LONGEST_CHAIN_DRAWN_WHOLE = 14;
const MOST_RULES_A_CHAIN_IS_DRAWN_FROM = 24;
const CHAINS_AT_FIRST = 2;
const RULES_TABLE = {
  columns: "rules",
  headings: ["Rule", "Title", "Scope", "Status"],
  cellsOf: ruleCells,
  atFirst: 30,
};
const FAILURES_TABLE = {
  columns: "trio",
  headings: ["Failure", "Rules", "Seen"],
  cellsOf: failureCells,
  atFirst: 15,
};

function rulesTab() {
  if (!data.rules.length && !failures.size) {
    return empty("There are no rules yet.", FIRST_RULE_COMMAND);
  }
  return [
    conflictsSection(),
    weakerMatchesNote(),
    chainsSection(),
    rulesSection(),
    failuresSection(),
  ];
}

function chainsSection() {
  if (!data.chains.length) return null;
  const longestFirst = data.chains.toSorted((one, other) => other.length - one.length);
  const header = {
    title: "Chains",
    count: longestFirst.length,
    hint: "From a failure to its rule, and on to what that rule caused.",
  };
  return section(header, paged(html("div.stack"), longestFirst, chainDrawing, CHAINS_AT_FIRST));
}

function chainDrawing(ids) {
  if (ids.length > LONGEST_CHAIN_DRAWN_WHOLE) return longChainDrawing(ids);
  const plans = [RUNNING_RIGHT, RUNNING_DOWN].map((flow) => arranged(graphAmong(ids), flow));
  const [narrowest] = plans.toSorted((one, other) => one.width - other.width);
  return drawing((room) => plans.find((plan) => fits(plan, room)) ?? narrowest);
}

/** Draw the end of a chain that matters today: its rules in force, or else its last rules. */
function longChainDrawing(ids) {
  let focusIds = ids.filter(isRuleInForce);
  let where = "what is in force";
  if (!focusIds.length) {
    const rules = ids.filter((id) => recordOf(id).type === "rule");
    focusIds = rules.filter((id) => recordOf(id).status !== "superseded");
    where = "its end, where no rule is in force";
  }
  // In a cycle, every rule is superseded.
  if (!focusIds.length) focusIds = ids.slice(-1);

  const note = `A chain of ${counted(ids.length, "record")}, drawn from ${where}.`;
  return html(
    "div",
    partOfChain(ids, focusIds.slice(0, MOST_RULES_A_CHAIN_IS_DRAWN_FROM)),
    html("p.aside", `${note} A mark such as +2 draws more.`),
  );
}

function rulesSection() {
  const groupOf = (id) => standingOf(recordOf(id));
  const list = filtered({ groupOf, draw: (ids) => table(RULES_TABLE, ids) }, data.rules);
  return section({ title: "Rules", count: data.totals.rules }, list, cutNote("rules"));
}

function ruleCells(rule) {
  // Another tool's rule has that tool as its kind, and is told from its namesakes by its path.
  const name = rule.kind ?? rule.id.replace("rule/", "");
  const title = [html("span.title", styled(rule.title))];
  if (rule.kind && rule.file !== rule.title) title.push(html("span.notes", rule.file));
  const scope = playbookRules.has(rule.id) ? "playbook" : scopeInWords(rule);
  const standing = conflictsByRule.has(rule.id) ? "in conflict" : standingOf(rule);
  return [
    html("span.id.blue", { title: visible(rule.id) }, name),
    title,
    html("code.scope", scope),
    badge(standing),
  ];
}

function failuresSection() {
  if (!failures.size) return null;
  const list = table(FAILURES_TABLE, [...failures.keys()]);
  return section({ title: "Failures", count: data.totals.failures }, list, cutNote("failures"));
}

function failureCells(failure) {
  const { caused_by, introduced, count, date, came_back } = failures.get(failure.id);
  const rules = [];
  if (caused_by.length) rules.push(html("span.notes", `caused by ${caused_by.join(", ")}`));
  if (introduced.length) rules.push(html("span.notes", `led to ${introduced.join(", ")}`));
  const seen = html("span.notes", times(count));
  if (came_back) seen.append(badge("came back"));
  return [titled(failure, date), rules, seen];
}
