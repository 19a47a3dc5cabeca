package io.hexlake.cache.policy;

import io.airlift.log.Logger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A filter that follows its file, and stays as it last was while the file is broken. */
public final class FilterFile {
  private static final Logger LOG = Logger.get(FilterFile.class);

  private final Path path;
  private String parsedText;
  private CacheFilter filter = CacheFilter.NOTHING;
  private String problem;

  public FilterFile(Path path) {
    this.path = path;
  }

  /** Reads the file each time. That costs microseconds, and no edit can be missed. */
  public synchronized CacheFilter current() {
    String before = problem;
    try {
      String text = Files.readString(path);
      if (!text.equals(parsedText)) {
        filter = CacheFilter.parse(text);
        parsedText = text;
      }
      problem = null;
    } catch (IOException e) {
      problem = "cannot be read: " + e;
    } catch (IllegalArgumentException e) {
      problem = e.getMessage();
    }
    if (problem != null && !problem.equals(before)) {
      LOG.error("The cache filter %s is broken, and the last good one stays: %s", path, problem);
    }
    return filter;
  }

  /** What is wrong with the file now. */
  public synchronized Optional<String> problem() {
    current();
    return Optional.ofNullable(problem);
  }
}
