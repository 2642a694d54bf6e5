// Every page works without these scripts. They save reloads, keep drafts and add buttons.

import { addCopyButtons } from "./blocks.js";
import { closePopupsOnLeaving, followDiagnosis } from "./diagnosis.js";
import { forgetAllDrafts, forgetFinishedDrafts } from "./drafts.js";
import { setUpEditor } from "./editor.js";
import { setUpSearch } from "./search.js";
import { openCommentsInPlace, sendFormsOnce, swapFormsInPlace } from "./thread.js";

forgetFinishedDrafts();
document.querySelectorAll("form.editor").forEach(setUpEditor);
document.querySelector("[data-forget-drafts]")?.addEventListener("submit", forgetAllDrafts);
addCopyButtons(document);
openCommentsInPlace();
swapFormsInPlace();
sendFormsOnce();
closePopupsOnLeaving();
setUpSearch();
followDiagnosis();
