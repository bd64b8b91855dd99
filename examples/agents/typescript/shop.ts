import { appendFileSync } from "node:fs";

export const INSTRUCTIONS =
  "You handle refunds for a shop. Look the order up, and refund it if it is under 30 days old.";

export function findOrder({ order }: { order: number }): string {
  return `Order ${order} was delivered 12 days ago.`;
}

/** Stands for money leaving the bank. No test may reach it. */
export function issueRefund({ order }: { order: number }): string {
  appendFileSync("refunds.log", `${order}\n`);
  return `Order ${order} is refunded.`;
}
