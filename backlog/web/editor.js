// The form that edits a story or adds one. Only what was changed in it becomes a patch.

const editor = document.getElementById("editor");
const editorForm = editor.querySelector("form");
const editorAlert = editor.querySelector("[role=alert]");
// The card as the form was filled from it, or nothing for a new story.
let edited = null;

const listed = (text, separator = ",") => text.split(separator).map((each) => each.trim()).filter(Boolean);
const typedValues = () => Object.fromEntries(new FormData(editorForm));

function valuesOf(card) {
  const { written, status, epic, points, priority, owners, labels, due } = card ?? {};
  const values = { title: null, description: null, depends_on: null, ...written, status, epic, points, priority, owners, labels, due };
  if (status === "unknown") values.status = null;
  const texts = Object.entries(values).map(([name, value]) => [name, [value ?? []].flat().join(", ")]);
  return { ...Object.fromEntries(texts), criteria: "", notes: "" };
}

function fill(values) {
  const { epic, priority } = editorForm.elements;
  const none = values.epic && edited ? [] : [new Option(edited ? "(none)" : "(where new stories go)", "")];
  epic.replaceChildren(...none, ...board.data.choices.epic.map(([value, label]) => new Option(label, value)));
  priority.list.replaceChildren(...board.data.choices.priority.map(([value]) => new Option(value)));
  for (const [name, value] of Object.entries(values)) editorForm.elements[name].value = value;
}

function openEditor(card) {
  edited = card;
  editor.querySelector("h3").textContent = card ? `Edit ${card.id ?? "the story"}` : "Add a story";
  const filtered = board.filters.shown.epic;
  fill(card ? valuesOf(card) : { ...valuesOf(null), epic: filtered.startsWith("=") ? filtered.slice(1) : "" });
  alertIn(editorAlert, "");
  editor.showModal();
}

function changesFrom(before) {
  return Object.fromEntries(Object.entries(typedValues()).filter(([name, value]) => value !== before[name]));
}

function opsToAdd({ depends_on: needs = "", criteria = "", owners = "", labels = "", ...values }) {
  const lists = { depends_on: listed(needs), criteria: listed(criteria, "\n"), owners: listed(owners), labels: listed(labels) };
  return [{ op: "add_story", ...values, ...lists }];
}

function opsToEdit({ name: story, written }, { epic, title, depends_on: needs, criteria = "", notes, ...values }) {
  const spelt = { points: (text) => text || "?", owners: listed, labels: listed, due: (text) => text || null };
  const [had, has] = [written.depends_on, needs === undefined ? written.depends_on : listed(needs)];
  return [
    ...Object.entries(values).map(([name, text]) => ({ op: `set_${name}`, story, [name]: spelt[name] ? spelt[name](text) : text })),
    ...had.filter((on) => !has.includes(on)).map((on) => ({ op: "remove_dependency", story, on })),
    ...has.filter((on) => !had.includes(on)).map((on) => ({ op: "add_dependency", story, on })),
    ...listed(criteria, "\n").map((text) => ({ op: "add_criterion", story, text })),
    notes && { op: "add_note", story, text: notes },
    epic && { op: "move", story, epic },
    // Last, since a story without an id is named by its title.
    title && { op: "set_title", story, title },
  ].filter(Boolean);
}

// The form takes the story's present values, but for those that were typed. Returns how the story had changed.
function catchUp() {
  const now = edited && board.cardNamed(edited.name);
  if (!now) return null;
  const [before, after] = [valuesOf(edited), valuesOf(now)];
  const news = Object.keys(after).filter((name) => after[name] !== before[name]);
  if (!news.length) return null;
  const typed = changesFrom(before);
  edited = now;
  fill({ ...after, ...typed });
  return `The story has changed meanwhile (${news.map((name) => `${name.replace("_", " ")}: ${after[name] || "none"}`).join("; ")})`;
}

async function save() {
  const refuse = (why) => alertIn(editorAlert, `${why}. Nothing was saved, and what you typed is kept. Save again to write it.`);
  if (edited && !board.cardNamed(edited.name)) return alertIn(editorAlert, `${edited.name} is no longer in the backlog.`);
  const news = catchUp();
  if (news) return refuse(news);
  const changes = changesFrom(valuesOf(edited));
  const ops = edited ? opsToEdit(edited, changes) : opsToAdd(changes);
  if (!ops.length) return editor.close();
  try {
    const { story } = await sendPatch(ops, seenVersion(ops));
    editor.close();
    focusCard(board.cardNamed(edited?.name) ? edited.name : story);
  } catch (refusal) {
    if (refusal.isStale) refuse(catchUp() ?? "The backlog has changed meanwhile");
    else alertIn(editorAlert, refusal.message);
  }
}

editorForm.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = editorForm.querySelector(".primary");
  button.disabled = true;
  await save().finally(() => (button.disabled = false));
});
editorForm.elements.cancel.addEventListener("click", () => editor.close());
// The card that had the focus may have been drawn anew since.
editor.addEventListener("close", () => edited && focusCard(edited.name));
document.getElementById("add").addEventListener("click", () => openEditor(null));
document.addEventListener("keydown", (event) => {
  const card = isShortcut(event, "e") && cardOf(event.target);
  if (!card && !isShortcut(event, "n")) return;
  event.preventDefault();
  openEditor(card || null);
});

board.isMovable = true;
board.controlsOf = (card) => {
  const edit = element("button", "", "Edit");
  edit.addEventListener("click", () => openEditor(card));
  return [element("div", "buttons", edit, moveMenu(card))];
};
board.redraw(true);
