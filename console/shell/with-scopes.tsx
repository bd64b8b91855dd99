import { type ReactNode, useEffect } from "react";
import { useStore } from "../api/store.ts";
import { useData } from "../api/use-data.ts";
import { viewerScopes } from "../api/viewer.ts";
import { graphql } from "../generated/index.ts";
import { Loaded, Placeholder } from "../ui/loaded.tsx";

const ViewerScopes = graphql(`query ViewerScopes { viewer { scopes } }`);

/** Holds the pages back until `can` has its answers, so that no button appears and is then taken away. */
export function WithScopes({ children }: { children: ReactNode }): ReactNode {
  return useStore(viewerScopes) ? children : <LoadScopes />;
}

function LoadScopes(): ReactNode {
  const query = useData(ViewerScopes, {});
  useEffect(() => viewerScopes.set(query.data?.viewer.scopes ?? null), [query.data]);
  return <Loaded from={query}>{() => <Placeholder />}</Loaded>;
}
