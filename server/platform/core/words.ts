export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** To one decimal, or to three where one would make "nearly all" read as 100 or "hardly any" as 0. */
export function rounded(value: number): string {
  const short = Number(value.toFixed(1));
  return String(short % 100 === 0 ? Number(value.toFixed(3)) : short);
}
