package io.hexlake.cache.store;

import alluxio.client.file.cache.DefaultPageMetaStore;
import alluxio.client.file.cache.PageId;
import alluxio.client.file.cache.PageInfo;
import alluxio.client.file.cache.store.PageStoreDir;
import alluxio.client.quota.CacheScope;
import alluxio.exception.PageNotFoundException;
import java.util.List;
import java.util.Optional;

/** Alluxio's list of pages, which also tells each table's figures what comes and goes. */
final class CountingMetaStore extends DefaultPageMetaStore {
  private final Figures figures;

  CountingMetaStore(List<PageStoreDir> folders, Figures figures) {
    super(folders);
    this.figures = figures;
  }

  @Override
  public void addPage(PageId id, PageInfo page) {
    super.addPage(id, page);
    figuresOf(page).ifPresent(table -> table.cached.add(page.getPageSize()));
  }

  @Override
  public PageInfo removePage(PageId id, boolean isTemporary) throws PageNotFoundException {
    PageInfo page = super.removePage(id, isTemporary);
    figuresOf(page).ifPresent(table -> table.cached.add(-page.getPageSize()));
    return page;
  }

  @Override
  public PageInfo evict(CacheScope scope, PageStoreDir folder) {
    PageInfo victim = super.evict(scope, folder);
    if (victim != null) {
      figuresOf(victim).ifPresent(table -> table.evictions.increment());
    }
    return victim;
  }

  @Override
  public void reset() {
    super.reset();
    figures.all().values().forEach(table -> table.cached.reset());
  }

  private Optional<TableFigures> figuresOf(PageInfo page) {
    return FileKey.tableOf(page.getPageId().getFileId()).map(figures::of);
  }
}
