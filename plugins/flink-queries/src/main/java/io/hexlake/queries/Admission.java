package io.hexlake.queries;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Starts a query only when all its slots are free, in the order of arrival. Flink hands out slots
 * one by one, so pipelined jobs could each hold a part of what they need and wait for ever. No
 * query overtakes another, so a large one is not starved by small ones. Thread-safe.
 */
final class Admission {
  /** Is completed when its query may start. */
  static final class Ticket {
    final CompletableFuture<Void> admitted = new CompletableFuture<>();
    private final int slots;

    private Ticket(int slots) {
      this.slots = slots;
    }
  }

  private final int queueLength;
  private final Deque<Ticket> waiting = new ArrayDeque<>();
  private final Set<Ticket> running = new HashSet<>();
  private int totalSlots;

  Admission(int queueLength) {
    this.queueLength = queueLength;
  }

  void resize(int slots) {
    synchronized (this) {
      totalSlots = slots;
    }
    admit();
  }

  /** Throws if the query can never start, or the queue is full. */
  Ticket enter(int slots) {
    Ticket ticket = new Ticket(slots);
    synchronized (this) {
      if (slots > totalSlots) {
        throw new IllegalStateException(
            "The query needs %d slots, but the cluster has %d. Lower parallelism.default, or add TaskManagers."
                .formatted(slots, totalSlots));
      }
      if (waiting.size() >= queueLength) {
        throw new IllegalStateException(
            "The queue is full: %d queries are waiting for slots. Try again later."
                .formatted(waiting.size()));
      }
      waiting.add(ticket);
    }
    admit();
    return ticket;
  }

  /** Whether it runs or waits. */
  void leave(Ticket ticket) {
    synchronized (this) {
      waiting.remove(ticket);
      running.remove(ticket);
    }
    admit();
  }

  /** Outside the lock, because completing a ticket submits its job. */
  private void admit() {
    for (Ticket next = next(); next != null; next = next()) {
      next.admitted.complete(null);
    }
  }

  private synchronized Ticket next() {
    int used = running.stream().mapToInt(ticket -> ticket.slots).sum();
    if (waiting.isEmpty() || used + waiting.peek().slots > totalSlots) {
      return null;
    }
    running.add(waiting.peek());
    return waiting.poll();
  }
}
