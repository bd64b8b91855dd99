import { Modal, type ModalProps } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";

/** A modal that is open for as long as it is rendered, and then gives the focus back to what had it. */
export function OpenModal(props: Omit<ModalProps, "opened">): ReactNode {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);
  return <Modal opened {...props} />;
}
