// Numbers, times and commands as words.

const figure = (number) => number.toLocaleString("en");
const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
const day = (at) => at.slice(0, "2027-01-02".length);

function moment(at) {
  const [, hourAndMinute] = at.match(/T(\d\d:\d\d)/) ?? [];
  return [day(at), hourAndMinute, "UTC"].filter(Boolean).join(" ");
}

function counted(number, noun) {
  if (number === 1) return `1 ${noun}`;
  return `${figure(number)} ${noun}s`;
}

function times(count) {
  if (count === 1) return "once";
  return `${figure(count)} times`;
}

/** Return a field's value as text, whether it is a list, a mapping or a single value. */
function valueInWords(value) {
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value !== "object") return value;
  return Object.entries(value)
    .map(([name, item]) => `${name}=${item}`)
    .join(", ");
}

function shellQuoted(word) {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", `'"'"'`)}'`;
}

/** Return a command on a record, which a shell passes on as text whatever the id holds. */
const commandOn = (subcommand, id) => `akinator ${subcommand} ${shellQuoted(id)}`;
