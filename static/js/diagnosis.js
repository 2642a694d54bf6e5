// Fills in the diagnosis once the worker has made it.

import { addCopyButtons } from "./blocks.js";
import { ask, swapIn } from "./server.js";

const FIRST_PAUSE = 150;
const LONGEST_PAUSE = 4000;
const SLOW = "Your post is saved, and is waiting its turn. The diagnosis will appear here by itself.";

export async function followDiagnosis() {
  const pending = document.querySelector("[data-pending]");
  if (!pending) return;
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.4, LONGEST_PAUSE)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (document.hidden) continue;
    const response = await ask(pending.dataset.pending).catch(() => null);
    if (response?.status === 200) {
      await swapIn(response);
      addCopyButtons(document);
      return;
    }
    if (pause === LONGEST_PAUSE) pending.querySelector("[data-pending-note]").textContent = SLOW;
  }
}

export function closePopupsOnLeaving() {
  const openPopup = () => document.querySelector(":is(.chip, .menu)[open]");
  document.addEventListener("click", (event) => {
    if (!event.target.closest(".chip, .menu")) openPopup()?.removeAttribute("open");
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    openPopup()?.querySelector("summary").focus();
    openPopup()?.removeAttribute("open");
  });
}
