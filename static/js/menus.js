// Menus and chips are <details> elements. These close them as a menu would.

const OPEN = ":is(.chip, .menu)[open]";

export function closePopupsOnLeaving() {
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      // A click on a popup's plain text gives the focus to <main>, which is no leaving.
      if (type === "focusin" && target.matches("main")) return;
      for (const popup of document.querySelectorAll(OPEN)) popup.open = popup.contains(target);
    });
  }
  document.addEventListener("keydown", (event) => {
    const popup = event.key === "Escape" && document.querySelector(OPEN);
    if (!popup) return;
    popup.querySelector("summary").focus();
    popup.open = false;
  });
}
