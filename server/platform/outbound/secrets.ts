/** Shorter values, such as a version in a header, turn up in ordinary text and hide nothing. */
const SHORTEST_SECRET = 4;
const EXCERPT_LENGTH = 500;

interface Secrets {
  apiKey?: string | null;
  headers: Record<string, string>;
}

/** Removes the key and every header value, also without a scheme such as `Bearer`, and as JSON or a URL escapes it. */
export function scrub(text: string, { apiKey, headers }: Secrets): string {
  return [apiKey ?? "", ...Object.values(headers)]
    .flatMap((secret) => [secret, secret.replace(/^\w+ +/, "")])
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
}

/** What another server said, fit for an error message: no secrets, one line, short. */
export function excerpt(text: string, secrets: Secrets): string {
  const line = scrub(text, secrets).replace(/\s+/g, " ").trim();
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH).toWellFormed()}…` : line;
}

/** A URL without its query, which may hold a token. */
export function shownUrl(url: string): string {
  return url.replace(/[?#].*/s, "");
}
