// Voting and following without leaving the page, and sending any form only once.

import { ask, swapIn } from "./server.js";

export function swapFormsInPlace() {
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches("[data-swap]")) return;
    event.preventDefault();
    const response = await ask(form.action, new FormData(form, event.submitter)).catch(() => null);
    if (response && !response.redirected) return swapIn(response);
    // Sent the ordinary way, it leads to the page that explains what went wrong.
    delete form.dataset.swap;
    form.requestSubmit(event.submitter);
  });
}

/** The server ignores a repeat too. This only spares it the work, and shows that the click was taken. */
export function sendFormsOnce() {
  const release = () => document.querySelectorAll("form[aria-busy]").forEach((form) => form.removeAttribute("aria-busy"));
  document.addEventListener("submit", (event) => {
    const question = event.target.dataset.confirm;
    if (event.target.ariaBusy || (question && !confirm(question))) event.preventDefault();
    if (event.defaultPrevented) return;
    event.target.ariaBusy = "true";
    setTimeout(release, 5000);
  });
  addEventListener("pageshow", release);
}
