import { Button, Group, Input, Text } from "@mantine/core";
import { IconFileUpload } from "@tabler/icons-react";
import { type ChangeEvent, type ReactNode, useId, useRef } from "react";

interface Props {
  label: string;
  description: string;
  /** The names of what has been chosen. */
  chosen: string | undefined;
  multiple?: boolean;
  onChoose(files: File[]): void;
}

export function FileChooser({ label, description, chosen, multiple, onChoose }: Props): ReactNode {
  const [id, input] = [useId(), useRef<HTMLInputElement>(null)];

  function take({ currentTarget }: ChangeEvent<HTMLInputElement>) {
    const files = [...(currentTarget.files ?? [])];
    // A browser reports no change when the same file is chosen again, even if it has been edited since.
    currentTarget.value = "";
    if (files.length > 0) onChoose(files);
  }

  return (
    <Input.Wrapper id={id} label={label} description={description}>
      <input ref={input} id={id} type="file" hidden multiple={multiple} onChange={take} />
      <Group gap="sm" mt={6} wrap="nowrap">
        <Button
          variant="default"
          flex="none"
          leftSection={<IconFileUpload size={16} />}
          onClick={() => input.current?.click()}
        >
          {multiple ? "Choose files" : "Choose a file"}
        </Button>
        <Text truncate>{chosen}</Text>
      </Group>
    </Input.Wrapper>
  );
}
