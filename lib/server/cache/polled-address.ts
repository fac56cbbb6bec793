import { setTimeout as sleep } from 'node:timers/promises';
import type { WholeResponse } from './whole-response';

/** An address that is asked again and again, and whose last answer will do while the app is busy. */
export class PolledAddress {
  private last: WholeResponse | undefined;
  private asking: Promise<WholeResponse> | undefined;
  private answeredAt = -Infinity;

  constructor(private readonly load: () => Promise<WholeResponse>) {}

  get ageMs(): number {
    return performance.now() - this.answeredAt;
  }

  /** Asks, or joins the request that is under way. */
  ask(): Promise<WholeResponse> {
    return (this.asking ??= this.load().then((response) => {
      [this.last, this.answeredAt, this.asking] = [response, performance.now(), undefined];
      return response;
    }));
  }

  /** An answer no older than `freshMs`, or else the last one if a new one takes over `waitMs`. */
  async get(freshMs: number, waitMs: number): Promise<WholeResponse> {
    if (!this.last) return this.ask();
    if (this.ageMs < freshMs) return this.last;
    const asking = this.ask();
    if (waitMs > 0) await Promise.race([asking, sleep(waitMs)]);
    return this.last;
  }
}
