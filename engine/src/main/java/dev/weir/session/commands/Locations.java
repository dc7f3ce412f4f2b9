package dev.weir.session.commands;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Roots;
import dev.weir.formats.output.Trees;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.FileTables;
import dev.weir.session.Session;
import dev.weir.session.warehouse.CatalogEntry;
import dev.weir.session.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Checks the folders that statements name, and deletes those of managed tables. */
record Locations(Session session) {
  /**
   * Returns a LOCATION as the catalog is to keep it, which means the same from any working folder.
   */
  String accepted(String text, TableName owner) {
    Path path = owner.position().locate(() -> session.pathInSql(text));
    session
        .settings()
        .find(Settings.FILES_ROOTS)
        .map(Roots::of)
        .ifPresent(roots -> roots.check(path));
    try {
      Path real = Trees.real(path.toAbsolutePath());
      Path root = session.warehouse().root().orElse(null);
      boolean holdsWarehouse = root != null && Trees.real(root).startsWith(real);
      boolean inCatalog =
          root != null && real.startsWith(Trees.real(root).resolve(Warehouse.CATALOG_FOLDER));
      // Dropping a managed table deletes all that its folder holds.
      if (holdsWarehouse
          || inCatalog
          || StreamSupport.stream(real.spliterator(), false)
              .anyMatch(name ->
                  CatalogEntry.Table.isFolder(name.toString()) && isManaged(name.toString()))) {
        throw owner.error(
            ErrorCode.INVALID_ARGUMENT,
            "The location of `%s` cannot hold the warehouse, or be in its catalog or in a managed table.");
      }
    } catch (IOException e) {
      throw InputFile.failure(path, e);
    }
    return path.getFileSystem().equals(FileSystems.getDefault())
        ? path.toAbsolutePath().toString()
        : text;
  }

  private boolean isManaged(String folder) {
    return session.warehouse().entries().values().stream()
        .anyMatch(
            entry -> entry instanceof CatalogEntry.Table table && folder.equals(table.folder()));
  }

  /**
   * Deletes the folder of a managed table, unless the catalog has that table. A failure only leaves
   * files that nothing reads.
   */
  void release(@Nullable CatalogEntry entry, CatalogEntry.Schema schema) {
    if (entry instanceof CatalogEntry.Table table && table.folder() != null) {
      String name = table.folder();
      Path folder = new FileTables(session).folder(schema).orElseThrow().resolve(name);
      Trees.tidy(
          folder,
          () -> {
            session.engine().resources().faults().reach(Faults.Point.WRITE);
            if (!isManaged(name)) {
              Trees.delete(folder);
            }
          });
    }
  }
}
