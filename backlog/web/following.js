// Following the files: the page asks for the stamps, and fetches each part whose stamp has changed.

const MS_BETWEEN_LOOKS = 700;
const trouble = document.getElementById("trouble");
const troubles = new Map();
const parts = new Map([...document.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
const fetching = new Map();
const fetched = new Map();

// While a card is dragged or a change is on its way, the board must stay as the person sees it.
const hold = { count: 0, begun: 0, begin: () => (hold.count++, hold.begun++), end: () => hold.count-- };

class Refusal extends Error {
  constructor({ message, hint, is_stale: isStale }) {
    super([message[0].toUpperCase() + message.slice(1), hint].filter(Boolean).join(": "));
    this.isStale = isStale;
  }
}

// With a `message`, it is posted.
async function ask(path, message) {
  const options = message && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(message) };
  const response = await fetch(path + location.search, options).catch(() => null);
  if (response?.ok) return response;
  if (!response || response.status === 403) {
    throw new Refusal({ message: "the server has stopped", hint: "run backlogc serve, and open its new address" });
  }
  const otherwise = { message: response.status === 413 ? "that is too much text" : "the server failed; see its output" };
  throw new Refusal(await response.json().catch(() => otherwise));
}

function alertIn(place, text) {
  if (place.textContent !== text) place.textContent = text;
  place.hidden = !text;
}

async function noting(subject, work) {
  await work.then(() => troubles.delete(subject), (refusal) => troubles.set(subject, refusal.message));
  const [first] = troubles.values();
  alertIn(trouble, first ? `This page may be out of date. ${first}` : "");
}

// Each thing that holds a state, under a key that will find it in the part's next version.
function stateful(part) {
  const counts = new Map();
  const found = [...part.querySelectorAll("details, summary, button, a, textarea, [type=checkbox], .scroll, pre")].map((each) => {
    const key = [each.closest("[id]").id, each.tagName, each.name, each.type === "checkbox" && each.value].join();
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return [key + counts.get(key), each];
  });
  return new Map(found);
}

// What was typed, opened, scrolled to or focused stays so.
function replaceKeepingState(part, html) {
  const [old, focused] = [stateful(part), document.activeElement];
  const scrolled = new Map([...old].map(([key, each]) => [key, each.scrollTop]));
  part.innerHTML = html;
  for (const [key, fresh] of stateful(part)) {
    const was = old.get(key);
    if (!was) continue;
    if (fresh.tagName === "DETAILS") fresh.open = was.open;
    // A waiver is ticked for the finding that was shown, and a later review numbers its findings anew.
    if (fresh.type === "checkbox") fresh.checked = was.checked && was.labels[0].textContent === fresh.labels[0].textContent;
    if (fresh.tagName === "TEXTAREA") {
      fresh.value = was.value;
      fresh.setSelectionRange(was.selectionStart, was.selectionEnd);
    }
    if (scrolled.get(key)) fresh.scrollTop = scrolled.get(key);
    if (was === focused) fresh.focus({ preventScroll: true });
  }
}

function hideIdleLinks() {
  for (const link of document.querySelectorAll("nav a")) link.hidden = !document.querySelector(link.hash);
}

async function fetchPart(name) {
  const [part, begun] = [parts.get(name), hold.begun];
  const response = await ask(`parts/${name}`);
  const [stamp, html] = [response.headers.get("Stamp"), await response.text()];
  if (name === "cards" && (hold.count || hold.begun !== begun)) return;
  if (html !== fetched.get(name)) replaceKeepingState(part, html);
  fetched.set(name, html);
  part.dataset.stamp = stamp;
  if (name === "cards") board.load();
  hideIdleLinks();
}

// One request at a time for each part, so that an old answer never follows a newer one.
function renew(name) {
  const turn = (fetching.get(name) ?? Promise.resolve()).then(() => noting(name, fetchPart(name)));
  fetching.set(name, turn);
  return turn.then(() => fetching.get(name) === turn && fetching.delete(name));
}

async function look() {
  const stamps = await (await ask("stamps")).json();
  for (const [name, stamp] of Object.entries(stamps)) {
    // The server draws one thing at a time, and on a large backlog the board must not wait for the overview.
    const mustWait = ["cards", "overview"].includes(name) && (hold.count || fetching.has("cards"));
    if (stamp === parts.get(name).dataset.stamp) troubles.delete(name);
    else if (!mustWait && !fetching.has(name)) renew(name);
  }
}

async function follow() {
  if (!document.hidden) await noting("stamps", look());
  setTimeout(follow, MS_BETWEEN_LOOKS);
}

hideIdleLinks();
follow();
