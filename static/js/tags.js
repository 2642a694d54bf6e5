// Retagging without leaving the page.

import "./completion.js";
import { announce, ask, parse } from "./server.js";

// The diagnosis replaces the tags and their link when it arrives, so the document listens for them.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("#retag-link");
  if (!link) return;
  event.preventDefault();
  const response = await ask(link.href).catch(() => null);
  if (!response || response.redirected) return location.assign(link.href);
  show((await parse(response)).getElementById("retag"));
});

function show(form) {
  document.getElementById("retag")?.remove();
  document.querySelector(".thread-head").after(form);
  form.addEventListener("submit", save);
  form.addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && close());
  form.querySelector("[data-close]").addEventListener("click", (event) => {
    event.preventDefault();
    close();
  });
  const input = form.elements.tags;
  input.value = `${input.value} `.trimStart();
  input.focus();
}

async function save(event) {
  event.preventDefault();
  const form = event.target;
  try {
    const response = await ask(form.action, new FormData(form));
    if (response.redirected) throw new Error("You are signed out. Sign in in another tab, and save again.");
    const reply = await parse(response);
    if (reply.getElementById("retag")) return show(reply.getElementById("retag"));
    document.getElementById("thread-tags").replaceWith(reply.getElementById("thread-tags"));
    announce("The tags are saved.");
    close();
  } catch (error) {
    Object.assign(form.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
  }
}

function close() {
  document.getElementById("retag").remove();
  document.getElementById("retag-link").focus();
}

const tickAll = document.querySelector("[data-tick-all]");
if (tickAll) {
  tickAll.hidden = false;
  tickAll.addEventListener("click", () => {
    const boxes = [...document.querySelectorAll(".row-tick")];
    const checked = boxes.some((box) => !box.checked);
    boxes.forEach((box) => (box.checked = checked));
    tickAll.textContent = checked ? "Untick all" : "Tick all";
  });
}
