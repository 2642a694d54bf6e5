// A link or button with `aria-keyshortcuts` shows its key, and that key presses it.

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]";
const controls = new Map();

for (const control of document.querySelectorAll("[aria-keyshortcuts]")) {
  const key = document.createElement("kbd");
  key.textContent = control.getAttribute("aria-keyshortcuts");
  key.setAttribute("aria-hidden", "true");
  control.append(key);
  controls.set(key.textContent, control);
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches(TYPING)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  // A key that is held down would go on to decide the next pair unseen.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const control = controls.get(event.key.toUpperCase());
  if (!control) return;
  event.preventDefault();
  control.click();
});
