import { Stack, Text } from "@mantine/core";
import { type ChangeObject, diffWordsWithSpace } from "diff";
import { Fragment, type ReactNode, useMemo } from "react";
import { useData } from "../api/use-data.ts";
import { graphql } from "../generated/index.ts";
import { asText } from "../ui/format.ts";
import { Labelled, Well } from "../ui/labelled.tsx";
import { Loaded } from "../ui/loaded.tsx";

/** Texts that differ in more words than this are shown whole, one after the other. */
const MOST_EDITS = 500;

const Compared = graphql(`
  query VersionDifferences($beforeId: ID!, $afterId: ID!) {
    compareVersions(beforeId: $beforeId, afterId: $afterId) { path before after }
    models(first: 1000) { nodes { id name } }
    targets(first: 1000) { nodes { id name } }
  }
`);

export function Differences(versions: { beforeId: string; afterId: string }): ReactNode {
  return (
    <Loaded from={useData(Compared, versions)}>
      {({ compareVersions: differences, models, targets }) => {
        const known = [...models.nodes, ...targets.nodes];
        return (
          <Stack gap="sm">
            {differences.length === 0 && <Text c="dimmed">They do the same.</Text>}
            {differences.map(({ path, before, after }) => (
              <Labelled key={path} label={path.replace(/(model|target)Id$/, "$1")}>
                <Well code>
                  <Changes before={textOf(path, before, known)} after={textOf(path, after, known)} />
                </Well>
              </Labelled>
            ))}
          </Stack>
        );
      }}
    </Loaded>
  );
}

/** A value as text, with the name of each model and member in place of its id. */
function textOf(path: string, value: unknown, known: { id: string; name: string }[]): string {
  const nameOf = (id: unknown) => known.find((each) => each.id === id)?.name ?? "(deleted)";
  if (value === null) return "";
  if (/^(modelId|(members|steps)\.\d+\.targetId)$/.test(path)) return nameOf(value);
  return asText(value, 2).replace(
    /"targetId": "([\da-f-]{36})"/g,
    (_, id) => `"target": ${JSON.stringify(nameOf(id))}`,
  );
}

/** A change, and the text after it that both versions share. */
interface Passage {
  removed: string;
  added: string;
  kept: string;
}

function Changes({ before, after }: { before: string; after: string }): ReactNode {
  const parts = useMemo(() => diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }), [before, after]);
  const passages = parts ? passagesOf(parts) : [{ removed: before, added: after, kept: "" }];
  return [...passages.entries()].map(([position, { removed, added, kept }]) => (
    <Fragment key={position}>
      {removed && <del>{removed}</del>}
      {added && <ins>{added}</ins>}
      {kept}
    </Fragment>
  ));
}

/** Joins changes that only a space divides, so that a rewritten sentence reads as the old one and then the new one. */
function passagesOf(parts: ChangeObject<string>[]): Passage[] {
  const passages: Passage[] = [];
  let change = { removed: "", added: "" };
  for (const [position, { value, added, removed }] of parts.entries()) {
    const isBetweenChanges = value === " " && position > 0 && position < parts.length - 1;
    if (added || removed || isBetweenChanges) {
      if (!added) change.removed += value;
      if (!removed) change.added += value;
    } else {
      passages.push({ ...change, kept: value });
      change = { removed: "", added: "" };
    }
  }
  return [...passages, { ...change, kept: "" }];
}
