// The browser's Back button.

const EXTRA_ENTRY = "recboot";

/** The page adds one entry to the history, however many screens it has, since an embedding site
 * shares that history. Back leaves the entry, and the page then steps forward onto it again.
 * Adding a new one each time would not do: browsers skip entries that were added without a tap. */
export class BackButton {
  /** @param {() => boolean} canGoBack @param {() => void} goBack */
  constructor(canGoBack, goBack) {
    this.canGoBack = canGoBack;
    /** Whether the extra entry has been left, and is about to be returned to. */
    this.returning = false;
    addEventListener("popstate", ({ state }) => {
      this.returning = false;
      if (state === EXTRA_ENTRY) return;
      // The page's own buttons led to the first screen, so this Back was meant to leave.
      if (!canGoBack()) return history.back();
      this.returning = true;
      goBack();
      this.returning = canGoBack();
      if (this.returning) history.forward();
    });
  }

  /** Add the entry, if there is now a screen to go back to. */
  arm() {
    if (this.canGoBack() && !this.returning && history.state !== EXTRA_ENTRY) {
      history.pushState(EXTRA_ENTRY, "");
    }
  }
}
