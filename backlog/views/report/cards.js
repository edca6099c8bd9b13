// A card of the board. Its `title` and `text` are HTML from markup.py; all else goes in as text.

const TIES = { parent: "Part of", parts: "Parts", needs: "Needs", blocks: "Blocks" };
const MOST_TIES = 50;

const number = (value) => value.toLocaleString("en");

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function rendered(tag, className, html = "") {
  return Object.assign(element(tag, className), { innerHTML: html });
}

function badge(text, kind = text) {
  return element("span", `badge ${kind}`, text);
}

function drawTie([kind, name], board) {
  if (kind === "missing") return element("li", "", badge("missing", "error"), " ", name);
  const other = kind === "story" && board.cardNamed(name);
  const link = other
    ? element("a", "", other.id && element("b", "", name, " "), rendered("span", "", other.title))
    : element("a", "", "Epic ", element("b", "", name));
  link.href = "#board";
  link.dataset[kind] = name;
  return element("li", "", badge(other ? other.status : board.data.epics[name]), " ", link);
}

function drawTies(card, board) {
  return Object.entries(TIES)
    .filter(([key]) => card[key])
    .map(([key, heading]) => {
      const list = element("ul", "", ...card[key].slice(0, MOST_TIES).map((tie) => drawTie(tie, board)));
      if (card[key].length > MOST_TIES) list.append(element("li", "quiet", `And ${number(card[key].length - MOST_TIES)} more`));
      return element("div", `ties ${key}`, element("h4", "quiet", heading), list);
    });
}

function drawDue({ due, status }) {
  const today = new Date().toLocaleDateString("sv"); // Swedish dates are ISO dates.
  const isLate = due < today && !["done", "dropped", "parked"].includes(status);
  return badge(`${isLate ? "was due" : "due"} ${due}`, isLate ? "error" : "due");
}

function drawCard(card) {
  const epic = /^\d/.test(card.epic) ? `Epic ${card.epic}` : card.epic;
  const facts = [card.plan, epic, card.priority, "points" in card && `${card.points} pt${card.points === 1 ? "" : "s"}`];
  const head = element(
    "span",
    "head",
    card.id && element("b", "", card.id),
    card.ready && badge("ready"),
    element("span", "quiet", facts.filter(Boolean).join(" · ")),
  );
  const tags = [
    ...(card.owners ?? []).map((owner) => badge(`@${owner}`, "owner")),
    ...(card.labels ?? []).map((label) => badge(label, "label")),
    ...(card.due ? [drawDue(card)] : []),
  ];
  const summary = element("summary", "", head, rendered("span", "", card.title), tags.length && element("span", "tags", ...tags));
  const drawn = element("li", "card", element("details", "", summary));
  drawn.dataset.name = card.name;
  return drawn;
}

function drawInside(card, board) {
  return [rendered("div", "text", card.text), ...drawTies(card, board), element("p", "quiet", card.at)];
}
