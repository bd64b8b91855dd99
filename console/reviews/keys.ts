import { useWindowEvent } from "@mantine/hooks";

const TYPED_IN = "textarea, input:not([readonly], [type=radio])";
const OPEN_ABOVE = "[data-expanded], [role=menu], [role=dialog]";

/** Single keys that act on the page, unless they are held down, or meant for a text field, a dropdown or a dialog. */
export function useKeys(actions: Record<string, () => unknown>): void {
  // In the capture phase, since a dropdown may close on the very key that was meant for it.
  useWindowEvent(
    "keydown",
    (event) => {
      const action = actions[event.key.toLowerCase()];
      if (!action || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.activeElement?.matches(TYPED_IN) || document.querySelector(OPEN_ABOVE)) return;
      event.preventDefault();
      action();
    },
    { capture: true },
  );
}
