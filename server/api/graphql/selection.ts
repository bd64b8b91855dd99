import { type GraphQLResolveInfo, Kind, type SelectionSetNode } from "graphql";

/** The names of the fields that a query selects anywhere below the one that is being resolved. */
export function selectedNames({ fieldNodes, fragments }: GraphQLResolveInfo): Set<string> {
  const names = new Set<string>();
  // A set grows while it is gone through, and holds a fragment once however often it is spread.
  const sets = new Set<SelectionSetNode | undefined>(fieldNodes.map(({ selectionSet }) => selectionSet));
  for (const set of sets) {
    for (const selection of set?.selections ?? []) {
      if (selection.kind === Kind.FIELD) names.add(selection.name.value);
      const isSpread = selection.kind === Kind.FRAGMENT_SPREAD;
      sets.add(isSpread ? fragments[selection.name.value]?.selectionSet : selection.selectionSet);
    }
  }
  return names;
}
