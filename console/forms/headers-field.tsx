import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { JsonField } from "./json-field.tsx";

interface Props {
  path: string;
  stored?: string[];
  /** Whether the URL is no longer the one that they were saved with. */
  isMoved: boolean;
}

/** Headers are secrets: the form is told their names, and never their values. */
export function HeadersField({ path, stored = [], isMoved }: Props): ReactNode {
  const fate = isMoved ? (
    <Text span inherit c="yellow">
      The URL has changed, so saving drops them unless you enter them again.
    </Text>
  ) : (
    "Empty keeps them, and {} removes them."
  );
  const description =
    stored.length > 0 ? (
      <>
        Stored: {stored.join(", ")}. {fate}
      </>
    ) : (
      "Stored encrypted, and never shown again."
    );
  return <JsonField path={path} label="Headers" placeholder='{"X-Api-Key": "…"}' description={description} />;
}

/** Whether the server will drop the credentials that were saved with a URL. A slash at the end makes no difference. */
export function hasMoved(url: string, savedUrl: string | undefined): boolean {
  return url.replace(/\/$/, "") !== savedUrl?.replace(/\/$/, "");
}
