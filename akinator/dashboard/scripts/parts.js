// The small pieces that every tab is made of.

const COPY_NOTICE_MS = 1500;
const PROGRAM_AND_VERB =
  /^(\S+ )([a-z][a-z-]*(?: (?:add|set|accept|retire|confirm|approve|dismiss)\b)?)?(.*)$/s;

// Code between backticks, or words between double asterisks that cannot be part of a glob.
const STYLED_SPAN = /(`[^`\n]+`|(?<![^\s(])\*\*[^*/\n]+\*\*)/;

/**
 * Return users' text with its code and bold words styled. Their marks stay, only fainter, since a
 * backtick or an asterisk may be part of a command.
 */
function styled(text) {
  return text.split(STYLED_SPAN).map((piece, index) => {
    // A split puts what its group caught at the odd places.
    if (index % 2 === 0) return piece;
    if (piece.startsWith("`")) return markedSpan("code", "`", piece);
    return markedSpan("strong", "**", piece);
  });
}

function markedSpan(tag, mark, text) {
  const inner = text.slice(mark.length, -mark.length);
  return html(tag, html("span.mark", mark), inner, html("span.mark", mark));
}

function badge(word, tone = toneOf(word)) {
  if (!word) return null;
  return html(`span.badge.${tone}`, word);
}

function countMark(count) {
  if (!count) return null;
  return html("span.count", figure(count));
}

const idLink = (id) => link(`.id.${hueOf(recordOf(id))}`, id, id);
const warning = (text) => html("p.warning", styled(text));

/** Return an id as a link if the page holds its record, and as plain text otherwise. */
function idOrLink(id) {
  if (records.has(id)) return idLink(id);
  return html("span.id", id);
}

function scopeInWords(record) {
  if (record.on_request) return "on request";
  return record.scope?.join(", ") || "everywhere";
}

/** Build the notice that there is nothing to show, with the commands that would change that. */
function empty(text, ...commands) {
  return html("div.empty", html("p", text), commands.map(commandLine));
}

function section({ title, count, hint }, ...content) {
  const header = html("header", html("h2", title, countMark(count)));
  if (hint) header.append(html("p", hint));
  return html("section", header, content);
}

/** Build a list of names and values out of an object, leaving out the empty values. */
function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  if (!given.length) return null;
  const rows = given.map(([name, value]) => [html("dt", name), html("dd", value)]);
  return html("dl.facts", rows);
}

/** Build a command with a button that copies it. */
function commandLine(command) {
  const [, program, verb, rest] = command.match(PROGRAM_AND_VERB);
  // A pasted control character would act on the terminal.
  const pasteable = visible(command);
  const code = html("code", { tabindex: -1, title: pasteable }, program, html("b", verb), rest);
  const button = html("button", { onclick: copy, "aria-live": "polite" }, "Copy");

  async function copy() {
    try {
      await navigator.clipboard.writeText(pasteable);
      fill(button, "Copied");
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(code);
      fill(button, "Selected");
    }
    setTimeout(() => fill(button, "Copy"), COPY_NOTICE_MS);
  }

  return html("div.command", code, button);
}

/** Build a record's title, over its id and a few quiet notes. */
function titled(record, ...notes) {
  const id = html(`span.id.${hueOf(record)}`, record.id);
  const given = notes.filter(Boolean).map((note) => html("span", note));
  return [html("span.title", styled(record.title)), html("span.notes", id, given)];
}

/** Build the note that a list was cut short, if it was. */
function cutNote(what) {
  const cut = data.left_out.find((list) => list.what === what);
  if (!cut) return null;
  const words = `This page holds ${figure(cut.shown)} of ${figure(cut.total)} ${what}.`;
  return html("p.aside", `${words} All of them: `, html("code", cut.command));
}
