import type { ReactNode } from "react";
import { useField } from "../forms/form.tsx";
import { TargetField } from "../forms/pickers.tsx";

interface Props {
  /** Of the member or the step. */
  path: string;
  /** Its field that is, by default, the name of its agent. */
  namedIn: "role" | "name";
  projectId?: string;
}

/** Chooses a member's or a step's agent. A role or name that was only the old agent's name goes with that agent. */
export function MemberField({ path, namedIn, projectId }: Props): ReactNode {
  const { value: named, set } = useField<string | null | undefined>(`${path}.${namedIn}`);
  // Steps that would share a name are numbered.
  const forget = (oldName: string) => [named, named?.replace(/-\d+$/, "")].includes(oldName) && set(null);
  return (
    <TargetField
      path={`${path}.targetId`}
      label="Agent or team"
      withAsterisk
      projectId={projectId}
      onReplace={forget}
    />
  );
}
