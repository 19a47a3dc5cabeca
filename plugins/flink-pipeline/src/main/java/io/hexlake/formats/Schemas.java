package io.hexlake.formats;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** The schemas that frames name. Another thread fetches them, so that checkpoints go on. */
final class Schemas<T> {
  /** Is empty for an id that has no schema of this format, and throws if that cannot be told. */
  interface Fetching<T> {
    Optional<T> fetch(int id) throws IOException;
  }

  private static final long MILLIS_TO_WAIT = 200;
  private static final long MILLIS_BETWEEN_TRIES = 1_000;

  private final Fetching<T> fetching;
  private final Outage outage;
  private final Map<Integer, T> known = new HashMap<>();
  private final Cache<Integer, Boolean> absent =
      Caffeine.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofSeconds(10)).build();
  private FutureTask<Optional<T>> request;
  private long nextTryAt;

  Schemas(Fetching<T> fetching, Outage outage) {
    this.fetching = fetching;
    this.outage = outage;
  }

  /** Once it has said no, it must be given the same message until it says yes. */
  boolean isReadyFor(byte[] message) {
    if (!Messages.isFramed(message)) {
      return true;
    }
    int id = Messages.schemaId(message);
    return known.containsKey(id) || absent.getIfPresent(id) != null || fetch(id);
  }

  T of(byte[] message) throws IOException {
    T schema = Messages.isFramed(message) ? known.get(Messages.schemaId(message)) : null;
    if (schema == null) {
      throw new IOException("The message names no schema of its format");
    }
    return schema;
  }

  private boolean fetch(int id) {
    if (request == null) {
      if (System.currentTimeMillis() < nextTryAt) {
        return false;
      }
      outage.onAsked();
      request = new FutureTask<>(() -> fetching.fetch(id));
      Thread thread = new Thread(request, "hexlake-schema-registry");
      thread.setDaemon(true);
      thread.start();
    }
    try {
      request
          .get(MILLIS_TO_WAIT, MILLISECONDS)
          .ifPresentOrElse(schema -> known.put(id, schema), () -> absent.put(id, true));
      request = null;
      outage.onAnswered();
      return true;
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof Registry.UnavailableException failure)) {
        throw new IllegalStateException(e.getCause().getMessage(), e);
      }
      request = null;
      nextTryAt = System.currentTimeMillis() + MILLIS_BETWEEN_TRIES;
      outage.onFailed(failure.status);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      // The request goes on, and the next call waits for it again.
    }
    return false;
  }
}
