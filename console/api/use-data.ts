import { useEffect, useState } from "react";
import type { AnyVariables, CombinedError, TypedDocumentNode } from "urql";
import { changes, client, RETRY_MS, refresh } from "./client.ts";
import { isPassing } from "./errors.ts";

export interface Loading<Data> {
  data?: Data;
  error?: CombinedError;
  /** True while `data` is still that of earlier variables. */
  isOutdated?: boolean;
}

/**
 * A query's data, loaded again after each `refresh()`. What was loaded stays on the screen meanwhile, and through an
 * outage. It renders only when the data has changed, which keeps a page smooth while a large run refreshes it.
 */
export function useData<Data, Variables extends AnyVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Loading<Data> {
  const [state, setState] = useState<Loading<Data>>({});
  const [answered, setAnswered] = useState<string>();
  const asked = JSON.stringify(variables);
  useEffect(
    () =>
      watch(query, JSON.parse(asked), (result) => {
        setState((before) => after(before, result));
        if (!result.error) setAnswered(asked);
      }),
    [query, asked],
  );
  useEffect(() => {
    if (!isPassing(state.error)) return;
    const timer = setTimeout(refresh, RETRY_MS);
    return () => clearTimeout(timer);
  }, [state.error]);
  return { ...state, isOutdated: answered !== asked };
}

/** One request at a time: the refreshes that come during it share the next. Gives the function that stops it. */
function watch<Data, Variables extends AnyVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: Variables,
  onResult: (result: Loading<Data>) => void,
): () => void {
  let request: { unsubscribe(): void } | undefined;
  function load() {
    const seen = changes.get();
    request ??= client.query(query, variables).subscribe((result) => {
      request?.unsubscribe();
      request = undefined;
      onResult(result);
      if (changes.get() !== seen) queueMicrotask(load);
    });
  }
  load();
  const unsubscribe = changes.subscribe(load);
  return () => {
    unsubscribe();
    request?.unsubscribe();
  };
}

function after<Data>(before: Loading<Data>, { data, error }: Loading<Data>): Loading<Data> {
  if (error) return { data: isPassing(error) ? before.data : undefined, error };
  return !before.error && JSON.stringify(data) === JSON.stringify(before.data) ? before : { data };
}
