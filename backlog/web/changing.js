// Sending changes, one after another, and showing what each came to.

const dock = document.getElementById("dock");
const receipt = dock.querySelector("[role=status]");
let queue = Promise.resolve();

function tell(...children) {
  receipt.replaceChildren(...children);
  dock.hidden = false;
}

const tellRefusal = (refusal) => tell(element("p", "alert", refusal.message));

// `message` is made when its turn comes. The board is drawn anew once nothing else is on its way.
async function send(path, message) {
  hold.begin();
  board.root.ariaBusy = true;
  const sent = queue.then(async () => {
    const answer = await (await ask(path, message())).json();
    board.data.ownVersion = answer.version;
    tell(rendered("div", "", answer.receipt));
    return answer;
  });
  await (queue = sent.catch(() => {}));
  hold.end();
  if (!hold.count) {
    // What was drawn ahead of the answer must go even if the file is as it was.
    delete parts.get("cards").dataset.stamp;
    await Promise.all([renew("cards"), renew("changes")]);
  }
  board.root.ariaBusy = hold.count > 0;
  return sent;
}

// Changes that this tab has made since the board was drawn do not make its view stale. But they may have moved
// the lines, by which a story is named if nothing else tells it from another.
function seenVersion(ops) {
  const namesALine = ops.some(({ story, after }) => [story, after].some((name) => /:\d+$/.test(name)));
  return (!namesALine && board.data.ownVersion) || board.data.version;
}

const sendPatch = (ops, version) => send("edit", () => ({ version: version ?? seenVersion(ops), patch: { ops } }));

function undo(button) {
  if (button) send("undo", () => ({ step: button.dataset.undo })).catch(tellRefusal);
}

function isShortcut(event, key) {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
  return event.key?.toLowerCase() === key && isPlain && !isTyping(event) && !event.target.closest("dialog");
}

dock.querySelector(".close").addEventListener("click", () => (dock.hidden = true));
document.addEventListener("click", ({ target }) => undo(target.closest("[data-undo]")));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") dock.hidden = true;
  else if (isShortcut(event, "u") && !hold.count) undo(receipt.querySelector("[data-undo]") ?? document.querySelector("[data-undo]"));
});
