/** Wakes one waiter. A notification is kept until it is waited for, and those that come together count as one. */
export class Wakeup {
  #isPending = false;
  #resolve: (() => void) | undefined;

  notify(): void {
    this.#isPending = true;
    this.#resolve?.();
  }

  async wait(): Promise<void> {
    if (!this.#isPending) {
      await new Promise<void>((resolve) => {
        this.#resolve = resolve;
      });
    }
    this.#isPending = false;
  }
}
