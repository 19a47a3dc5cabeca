// The minutes that can be shown, numbered from the first. The slider holds one page of them.

class Timeline {
  /** `spans` are pairs of a first and a last minute, in order. */
  constructor(spans, pageSize) {
    this.spans = spans;
    this.length = spans.reduce((sum, [first, last]) => sum + last - first + 1, 0);
    this.pageSize = pageSize;
  }

  /** Beyond either end, the minute at that end. */
  minuteAt(number) {
    let rest = Math.max(0, Math.min(number, this.length - 1));
    for (const [first, last] of this.spans) {
      if (first + rest <= last) return first + rest;
      rest -= last - first + 1;
    }
    return null;
  }

  /** Of the last minute up to this one, or else of the first. */
  numberOf(minute) {
    const upTo = ([first, last]) => Math.max(0, Math.min(minute, last) - first + 1);
    return Math.max(0, this.spans.reduce((sum, span) => sum + upTo(span), -1));
  }

  moved(minute, steps) {
    return this.minuteAt(this.numberOf(minute) + steps);
  }

  /** Pages are counted back from the last minute. */
  pageWith(minute) {
    const pagesBack = Math.floor((this.length - 1 - this.numberOf(minute)) / this.pageSize);
    const end = this.length - pagesBack * this.pageSize;
    const start = Math.max(0, end - this.pageSize);
    return Array.from({ length: end - start }, (_, step) => this.minuteAt(start + step));
  }

  /** After the last minute, its page begins again. */
  after(minute) {
    return this.numberOf(minute) < this.length - 1 ? this.moved(minute, 1) : this.pageWith(minute)[0];
  }
}
