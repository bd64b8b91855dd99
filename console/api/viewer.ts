import { createStore, type Store } from "./store.ts";

/** Such as `run:write`. */
export type Scope = `${string}:${"read" | "write"}`;

/** Null until the shell has loaded them, which it does before it shows any page. */
export const viewerScopes: Store<string[] | null> = createStore<string[] | null>(null);

/** Whether whoever is signed in may do this. What they may not do is not offered: `can("run:write") && <Button />`. */
export function can(...needed: Scope[]): boolean {
  const held = viewerScopes.get() ?? [];
  return needed.every((scope) => held.includes(scope) || held.includes(scope.replace(/:read$/, ":write")));
}
