// Conveniences only: every page works without them.
addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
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
