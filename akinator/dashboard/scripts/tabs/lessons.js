// Lessons: what trials measured, and whether each still holds.

const TRIALS_AT_FIRST = 12;
const WHOLE_BRIEFING = "all"; // the id of the trial of all lessons together
const LESSONS_TABLE = {
  columns: "trio",
  headings: ["Statement", "Validity", "Status"],
  cellsOf: lessonCells,
};

function lessonsTab() {
  if (!lessons.size) {
    return empty("There are no lessons yet.", "akinator knowledge add --statement TEXT");
  }
  const hint =
    "Change in the share of work confirmed, in points, with its 90% interval. Only trials count.";
  const groupOf = (id) => standingOf(recordOf(id));
  const list = filtered({ groupOf, draw: (ids) => table(LESSONS_TABLE, ids) }, [...lessons.keys()]);
  return [
    section({ title: "Effect", hint }, trialsTable()),
    section({ title: "Lessons", count: data.totals.lessons }, list, cutNote("lessons")),
  ];
}

function trialsTable() {
  const tried = data.effects.filter((effect) => effect.on_trial || isMeasured(effect));
  if (!tried.length) {
    return empty("No lesson has been on trial, so no effect is known.", "akinator trial all");
  }
  const head = html("div.row.head", asCells(["Lesson", axis(), "Verdict"]));
  const box = html("div.box.table.effects", head);
  return paged(box, tried.toSorted(decidedThenBest), trialRow, TRIALS_AT_FIRST);
}

/** Compare two trials for a sort. One with no measure yet comes last. */
function decidedThenBest(one, other) {
  const isOpen = (trial) => trial.verdict === "undecided";
  if (isOpen(one) !== isOpen(other)) return isOpen(one) - isOpen(other);
  if (isMeasured(one) !== isMeasured(other)) return isMeasured(other) - isMeasured(one);
  return other.effect - one.effect;
}

function trialRow(effect) {
  const notes = [armsInWords(effect)];
  if (!effect.on_trial) notes.push("trial ended");

  let plot = null;
  const verdict = [badge(effect.verdict)];
  if (isMeasured(effect)) {
    plot = intervalPlot(effect);
    verdict.push(html("span.notes", effectInWords(effect)));
  }
  if (effect.reason) verdict.push(html("span.notes", effect.reason));

  if (effect.id === WHOLE_BRIEFING) {
    const title = titled({ id: effect.id, title: effect.statement }, ...notes);
    return html("div.row", asCells([title, plot, verdict]));
  }
  return link(".row", effect.id, asCells([titled(recordOf(effect.id), ...notes), plot, verdict]));
}

function lessonCells(record) {
  const { kind, category, scope, validity, reason } = lessons.get(record.id);
  const badges = [badge(standingOf(record))];
  const verdict = effects.get(record.id)?.verdict;
  if (verdict !== "undecided") badges.push(badge(verdict));
  return [
    titled(record, kind, category, scope.join(", ")),
    html("span.notes", [validity, reason].filter(Boolean).join(": ")),
    badges,
  ];
}
