// Commenting without leaving the page.

import { hasDraft } from "./drafts.js";
import { setUpEditor } from "./editor.js";
import { ask, parse } from "./server.js";

export function openCommentsInPlace() {
  for (const link of document.querySelectorAll("[data-comment]")) {
    link.addEventListener("click", async (event) => {
      event.preventDefault();
      const form = await openComment(link).catch(() => location.assign(link.href));
      form?.elements.body.focus();
    });
    if (hasDraft(link.dataset.comment)) openComment(link);
  }
}

async function openComment(link) {
  const post = link.closest(".post");
  const page = await parse(await ask(link.href));
  if (post.querySelector("form.editor")) return post.querySelector("form.editor");
  const form = page.querySelector("form.editor");
  // The answer form on this page has the same field id.
  form.querySelector("label").htmlFor = form.elements.body.id = `${link.dataset.comment}-body`;
  post.append(form);
  setUpEditor(form);
  return form;
}
