import { load, mutate } from "../api/client.ts";
import { can } from "../api/viewer.ts";
import { graphql } from "../generated/index.ts";
import { confirm } from "../ui/actions.tsx";

const VersionsOnModel = graphql(`
  query VersionsOnModel($id: ID!) {
    model(id: $id) { versions(first: 20) { nodes { number target { name } } pageInfo { hasNextPage } } }
  }
`);
const DeleteModel = graphql(`mutation DeleteModel($id: ID!) { deleteModel(id: $id) }`);

/** The server refuses while a live version uses the model. Drafts, candidates and older versions get this warning. */
export async function confirmDelete({ id, name }: { id: string; name: string }): Promise<void> {
  const versions = can("target:read") ? (await load(VersionsOnModel, { id })).model.versions : undefined;
  const users = versions?.nodes.map(({ number, target }) => `${target.name} v${number}`).join(", ");
  const more = versions?.pageInfo.hasNextPage ? " and older ones" : "";
  const warning = `These versions run on it, and could no longer be tested, made live or rolled back to: ${users}${more}. `;
  confirm({
    title: `Delete ${name}?`,
    text: `${users ? warning : ""}Its address and its stored key are deleted. Past results are kept.`,
    submit: "Delete model",
    action: () => mutate(DeleteModel, { id }),
  });
}
