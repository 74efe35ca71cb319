/** Matches the answers that come back from another worker to the requests that asked for them. */
export class Tickets<Answer> {
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #last = 0;

  /** Sends a request under a new ticket, and resolves when that is redeemed. */
  issue(send: (ticket: number) => void): Promise<Answer> {
    const ticket = ++this.#last;
    send(ticket);
    return new Promise((resolve) => this.#waiting.set(ticket, resolve));
  }

  redeem(ticket: number, answer: Answer): void {
    this.#waiting.get(ticket)?.(answer);
    this.#waiting.delete(ticket);
  }
}
