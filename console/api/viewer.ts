import { grants, type Scope } from "../../server/domain/workspaces/scopes.ts";
import { createStore, type Store } from "./store.ts";

export type { Scope };

/** Null until the shell has loaded them, which it does before it shows any page. */
export const viewerScopes: Store<string[] | null> = createStore<string[] | null>(null);

/** Whether whoever is signed in may do this. What they may not do is not offered: `can("run:write") && <Button />`. */
export function can(...needed: Scope[]): boolean {
  return needed.every((scope) => grants(viewerScopes.get() ?? [], scope));
}
