/** Whether credentials that were saved for one URL may go to the other. A slash at the end makes no difference. */
export function isSameUrl(one: string | undefined, other: string | undefined): boolean {
  return one?.replace(/\/$/, "") === other?.replace(/\/$/, "");
}
