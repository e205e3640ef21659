// Conveniences only: every page works without them.
addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// The next page can arrive between two clicks, with another button in the same place.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button, a.button")) event.preventDefault();
});

// After a change far down a list, the list stays where it was, under the notice.
const notice = document.querySelector(".outcome");
const [path, scrolled] = JSON.parse(sessionStorage.getItem("place")) ?? [];
sessionStorage.removeItem("place");
addEventListener("submit", () => sessionStorage.setItem("place", JSON.stringify([location.pathname, scrollY])));
if (notice && path === location.pathname && scrolled > innerHeight / 2) {
  notice.classList.add("pinned");
  scrollTo(0, scrolled);
}

// Pages are never cached, so what was typed is kept in the history's entry, for Back and for a reload.
const forms = [...document.querySelectorAll("form[method=post]")];
const actionOf = (form) => form.getAttribute("action");
const drafted = forms.filter((form) => forms.filter((other) => actionOf(other) === actionOf(form)).length === 1);
const controls = drafted.flatMap((form) => [...form.querySelectorAll("textarea, select, input:not([type=hidden], [type=password])")]);
const keyOf = (control) => `${actionOf(control.form)} ${control.name}`;
const valueOf = (control) => (control.type === "checkbox" ? control.checked : control.value);
const shownBeside = (control) => control.form.elements[`shown_${control.name}`] ?? {};

function firstValueOf(control) {
  if (control.type === "checkbox") return control.defaultChecked;
  return control.options ? (control.querySelector("[selected]") ?? control.options[0])?.value : control.defaultValue;
}

function keepDraft() {
  const typed = controls.filter((control) => valueOf(control) !== firstValueOf(control));
  history.replaceState(Object.fromEntries(typed.map((one) => [keyOf(one), [valueOf(one), shownBeside(one).value]])), "");
}

for (const control of controls) {
  const [value, shown] = history.state?.[keyOf(control)] ?? [];
  if (value === undefined || value === firstValueOf(control)) continue;
  control[control.type === "checkbox" ? "checked" : "value"] = value;
  // It was typed over the earlier text, so a change since then must still count as a conflict.
  shownBeside(control).value = shown;
}
let typing;
addEventListener("change", keepDraft);
addEventListener("input", () => {
  // Safari limits how often the history may change.
  clearTimeout(typing);
  typing = setTimeout(keepDraft, 200);
});

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = button.parentElement.querySelector("pre");
    getSelection().selectAllChildren(text);
    // Browsers offer the clipboard only over https or on localhost.
    if (navigator.clipboard) await navigator.clipboard.writeText(text.textContent);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
}
