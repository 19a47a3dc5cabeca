package io.hexlake.cache.trino;

import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.SourcePage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Rows in memory, which any number of queries may read. */
record PageList(List<Page> pages) {
  /** Reads the source to its end, and closes it. */
  static PageList of(ConnectorPageSource source) {
    List<Page> pages = new ArrayList<>();
    try (source) {
      while (!source.isFinished()) {
        SourcePage page = source.getNextSourcePage();
        if (page != null) {
          pages.add(page.getPage());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new PageList(List.copyOf(pages));
  }

  int bytesUpTo(int most) {
    return (int) Math.min(most, pages.stream().mapToLong(Page::getRetainedSizeInBytes).sum());
  }

  ConnectorPageSource source() {
    return new FixedPageSource(pages);
  }
}
