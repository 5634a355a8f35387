// A double tap counts as one tap.

const DOUBLE_TAP_MILLISECONDS = 350;
const DOUBLE_TAP_PIXELS = 32;

/** The second tap would undo the first, or land on whatever the first has brought up. It counts
 * only if both are on the same control, and that has the class `cycles`. */
export function ignoreDoubleTaps() {
  /** @type {{event: MouseEvent, control: Element | null} | undefined} */
  let first;

  /** @param {MouseEvent} event */
  function filter(event) {
    if (!event.detail) return; // A key or a script made this click.
    const control = event.target instanceof Element ? event.target.closest(".cycles") : null;
    if (first && !(control && control === first.control) && isDoubleTap(first.event, event)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click") first = { event, control };
  }

  // The focus moves and a menu opens on "mousedown", which a touch also causes.
  addEventListener("mousedown", filter, true);
  addEventListener("click", filter, true);
}

/** @param {MouseEvent} first @param {MouseEvent} second */
function isDoubleTap(first, second) {
  const apart = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return apart < DOUBLE_TAP_PIXELS && second.timeStamp - first.timeStamp < DOUBLE_TAP_MILLISECONDS;
}
