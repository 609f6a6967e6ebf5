/** Gives words to the model. False if its turn could no longer take them. */
type Deliver = (words: string) => Promise<boolean>;

/** A person's words on their way to an agent. They stay here until its host has taken them. */
export class Inbox {
  readonly waiting: string[] = [];
  readonly #onDelivered: (words: string) => void;
  #deliver?: Deliver;
  #underWay: Promise<void> = Promise.resolve();

  constructor(onDelivered: (words: string) => void) {
    this.#onDelivered = onDelivered;
  }

  put(words: string): void {
    this.waiting.push(words);
    this.#forward();
  }

  /** For a message that is about to be sent. */
  takeAll(): string[] {
    const taken = this.waiting.splice(0);
    for (const words of taken) this.#onDelivered(words);
    return taken;
  }

  /** A host calls this once its turn can take words. They come one at a time, in order, first those that wait. */
  async listen(deliver: Deliver): Promise<void> {
    this.#deliver = deliver;
    this.#forward();
    await this.#underWay;
  }

  /** Ends the listening, when the turn is over. */
  async close(): Promise<void> {
    this.#deliver = undefined;
    await this.#underWay;
  }

  #forward(): void {
    this.#underWay = this.#underWay.then(async () => {
      while (this.waiting[0] !== undefined && (await this.#deliver?.(this.waiting[0]).catch(() => false)))
        this.#onDelivered(this.waiting.shift() as string);
    });
  }
}
