// The address holds the view, as in `#rules?id=rule/07&only=active&q=quota`.
// A record's id alone is a link too.

const FIRST_TAB = "orient";
const HOME_TABS = new Map([
  ["rule", "rules"],
  ["failure", "rules"],
  ["knowledge", "lessons"],
  ["decision", "decisions"],
]);
const LOOKS_LIKE_AN_ID = /^[kopda]-|\//;

/** `id` is the open record and `q` the search. `only` filters the tab, and `sort` the search. */
const route = { tab: FIRST_TAB, id: "", only: "", q: "", sort: "" };

function readRoute() {
  const [, head, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const options = new URLSearchParams(query);
  for (const name of ["id", "only", "q", "sort"]) route[name] = options.get(name) ?? "";

  const name = decoded(head);
  if (records.has(name) || LOOKS_LIKE_AN_ID.test(name)) {
    route.tab = HOME_TABS.get(recordOf(name).type) ?? "work";
    route.id = name;
  } else {
    route.tab = name;
  }
}

/** Undo percent-encoding. Unlike `decodeURIComponent`, this lets a stray `%` through. */
function decoded(text) {
  const escaped = text.replace(/[+&]/g, encodeURIComponent);
  return new URLSearchParams(`text=${escaped}`).get("text");
}

/** Return the address of the present view with some changes. */
function addressOf(changes) {
  const { tab, ...options } = { ...route, ...changes };
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value));
  if (!query.size) return `#${tab}`;
  return `#${tab}?${query.toString().replaceAll("%2F", "/")}`;
}

/** Change the view, as a step that Back undoes. */
function go(changes) {
  location.hash = addressOf(changes);
}

/** Change the view without adding to the history or moving the focus. */
function replaceRoute(changes) {
  history.replaceState(history.state, "", addressOf(changes));
  dispatchEvent(new Event("routed"));
}

/** Build a link that opens a record in the panel. */
function link(classes, id, ...children) {
  return html(`a${classes}`, { href: addressOf({ id }), "data-id": id }, children);
}
