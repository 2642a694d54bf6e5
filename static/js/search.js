// The search boxes: "/" goes to one, Enter sends it, and a pasted traceback keeps its lines.

export function setUpSearch() {
  const box = document.querySelector("[role=search] [name=q]");
  if (!box) return;

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select")) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.form.requestSubmit();
  });
  box.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (!text.includes("\n")) return;
    if (box.rows) return void (box.rows = Math.max(box.rows, 4));
    // A one-line field would join the lines, so the paste is sent as it is.
    event.preventDefault();
    box.form.addEventListener("formdata", ({ formData }) => formData.set("q", text), { once: true });
    box.form.requestSubmit();
  });
}
