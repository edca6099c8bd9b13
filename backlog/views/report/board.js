// The board: filters the cards, and draws a page of them in each column. Text only ever goes in as text.
"use strict";

const PAGE = 50;
const form = document.getElementById("filters");
const { words, epic, priority, ready, matches } = form.elements;
const cards = JSON.parse(document.getElementById("cards").textContent);

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const number = (value) => value.toLocaleString("en");

function searchable(card) {
  const parts = [card.id, card.title, card.description, card.criteria, card.notes, Object.values(card.fields ?? {})];
  return (card.searchable ??= folded(parts.flat().join("\n")));
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? element("code", "", part) : part));
}

function drawCard(card) {
  const facts = [card.epic, card.priority, "points" in card && `${card.points} pt${card.points === 1 ? "" : "s"}`];
  const head = element(
    "span",
    "head",
    card.id && element("b", "", card.id),
    card.ready && element("span", "badge ready", "ready"),
    element("span", "quiet", facts.filter(Boolean).join(" · ")),
  );
  const paragraphs = [
    card.description,
    card.needs && `Needs ${card.needs.join(", ")}`,
    ...(card.criteria ?? []).map((text) => `Criterion: ${text}`),
    ...(card.notes ?? []).map((text) => `Note: ${text}`),
    ...Object.entries(card.fields ?? {}).map(([name, text]) => `${name}: ${text}`),
  ];
  const body = paragraphs.filter(Boolean).map((text) => element("p", "", ...prose(text)));
  const summary = element("summary", "", head, ...prose(card.title));
  return element("li", "card", element("details", "", summary, ...body, element("p", "quiet", card.at)));
}

class Column {
  constructor(root) {
    this.status = root.dataset.status;
    this.size = root.querySelector("h3 span");
    this.list = root.querySelector("ul");
    this.more = root.querySelector("button");
    this.more.addEventListener("click", () => this.drawPage()[0].querySelector("summary").focus());
  }

  show(matching) {
    this.cards = matching.filter((card) => card.status === this.status);
    this.size.textContent = number(this.cards.length);
    this.list.replaceChildren();
    this.drawPage();
  }

  drawPage() {
    const drawn = this.list.childElementCount;
    const page = this.cards.slice(drawn, drawn + PAGE).map(drawCard);
    this.list.append(...page);
    this.more.hidden = drawn + PAGE >= this.cards.length;
    return page;
  }
}

const columns = [...document.querySelectorAll(".column")].map((root) => new Column(root));

function filter() {
  const wanted = folded(words.value).split(/\s+/).filter(Boolean);
  const matching = cards.filter(
    (card) =>
      (epic.selectedIndex === 0 || (card.epic ?? "") === epic.value) &&
      (priority.selectedIndex === 0 || card.priority === priority.value) &&
      (!ready.checked || card.ready) &&
      wanted.every((word) => searchable(card).includes(word)),
  );
  columns.forEach((column) => column.show(matching));
  matches.textContent = `${number(matching.length)} of ${number(cards.length)} shown`;
}

function showOnly({ epic: epicId, story }) {
  form.reset();
  // The first option is "All epics", whose value is as empty as that of "(no epic)".
  if (story === undefined) epic.selectedIndex = [...epic.options].findLastIndex(({ value }) => value === epicId);
  else words.value = story;
  filter();
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[data-epic], a[data-story]");
  if (link) showOnly(link.dataset);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== words && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    words.focus();
  } else if (event.key === "Escape" && form.contains(event.target)) {
    form.reset();
    filter();
  }
});
filter();
