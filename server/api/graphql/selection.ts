import { type FieldNode, type GraphQLResolveInfo, Kind } from "graphql";

type Fragments = GraphQLResolveInfo["fragments"];

/** The names of the fields that a query selects anywhere below the one that is being resolved. */
export function selectedNames({ fieldNodes, fragments }: GraphQLResolveInfo): Set<string> {
  const found = new Set<FieldNode>();
  for (let level = childrenOf(fieldNodes, fragments); level.length > 0; level = childrenOf(level, fragments)) {
    for (const field of level) found.add(field);
  }
  return namesOf([...found]);
}

/** The names of the fields that a query selects of the nodes of the connection that is being resolved. */
export function namesOnNodes({ fieldNodes, fragments }: GraphQLResolveInfo): Set<string> {
  const child = (parents: readonly FieldNode[], name: string) =>
    childrenOf(parents, fragments).filter((field) => field.name.value === name);
  return namesOf(childrenOf([...child(fieldNodes, "nodes"), ...child(child(fieldNodes, "edges"), "node")], fragments));
}

function childrenOf(parents: readonly FieldNode[], fragments: Fragments): FieldNode[] {
  const children: FieldNode[] = [];
  // A set grows while it is gone through, and holds a fragment once however often it is spread.
  const sets = new Set(parents.map(({ selectionSet }) => selectionSet));
  for (const set of sets) {
    for (const selection of set?.selections ?? []) {
      if (selection.kind === Kind.FIELD) children.push(selection);
      else if (selection.kind === Kind.INLINE_FRAGMENT) sets.add(selection.selectionSet);
      else sets.add(fragments[selection.name.value]?.selectionSet);
    }
  }
  return children;
}

function namesOf(fields: FieldNode[]): Set<string> {
  return new Set(fields.map(({ name }) => name.value));
}
