// Every page works without these scripts. They save reloads, keep drafts and add buttons.

import { setUpBlocks } from "./blocks.js";
import { openCommentsInPlace } from "./comments.js";
import { followDiagnosis } from "./diagnosis.js";
import { forgetAllDrafts, forgetFinishedDrafts } from "./drafts.js";
import { setUpEditor } from "./editor.js";
import { sendFormsOnce, swapFormsInPlace } from "./forms.js";
import { closePopupsOnLeaving } from "./menus.js";
import { setUpSearch } from "./search.js";

forgetFinishedDrafts();
document.querySelectorAll("form.editor").forEach(setUpEditor);
document.querySelector("[data-forget-drafts]")?.addEventListener("submit", forgetAllDrafts);
setUpBlocks(document);
openCommentsInPlace();
swapFormsInPlace();
sendFormsOnce();
closePopupsOnLeaving();
setUpSearch();
followDiagnosis();
