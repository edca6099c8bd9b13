// The forms that decide a gate and answer a blocker.

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.to) return;
  event.preventDefault();
  const typed = new FormData(form, event.submitter);
  const message = { ...Object.fromEntries(typed), remember: typed.has("remember"), waive: typed.getAll("waive") };
  const refusal = await ask(form.dataset.to, message).then(() => null, (refusal) => refusal);
  if (!refusal) {
    form.reset();
    tell(element("p", "", "Recorded. To act on it: ", element("code", "", `backlogc run ${message.sprint}`)));
  }
  await renew("sprint");
  // If the sprint has moved on, the form is gone, and only here are the words left.
  const place = document.getElementById(form.id)?.querySelector("[role=alert]");
  if (place) alertIn(place, refusal?.message ?? "");
  else if (refusal) tell(element("p", "alert", refusal.message), element("blockquote", "", message.words));
});
