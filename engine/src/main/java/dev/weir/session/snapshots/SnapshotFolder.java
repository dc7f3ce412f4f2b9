package dev.weir.session.snapshots;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.TableLock;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.Trees;
import dev.weir.planner.analysis.Relation;
import dev.weir.planner.syntax.Ordering;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.Term;
import dev.weir.session.Arrangement;
import dev.weir.session.FileAccess;
import dev.weir.session.FileWrites;
import dev.weir.session.Session;
import dev.weir.session.StoredTable;
import dev.weir.session.TableChanges;
import dev.weir.session.TableDefinitions;
import dev.weir.session.files.FileFormat;
import dev.weir.tables.RowAction;
import dev.weir.tables.TableIndex;
import dev.weir.tables.live.GivenRows;
import dev.weir.tables.live.LiveVersion;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A folder with one table's snapshot: a Parquet file of its rows, and a manifest that names the
 * file. A new snapshot's rows go to a file of another name, and it takes effect when one rename
 * replaces the manifest. So whenever a process is killed, the manifest names a whole file.
 */
public record SnapshotFolder(Session session, Path folder) {
  static final Pattern ROWS = Pattern.compile("rows-(\\d{1,18})\\.parquet");

  /** What a killed write leaves. No later write clears it, since none has the same target. */
  private static final Pattern STAGING = Pattern.compile("\\." + ROWS + "\\.weir-\\w+");

  /** Readers of Parquet pass over a name that starts so. */
  private static final String MANIFEST = "_manifest";

  private static final long MOST_MANIFEST_BYTES = 256 * Sizes.MIB;

  /** Writes a table's present version, with some position or else with its own. */
  public void write(StoredTable table, @Nullable String position) {
    if (session.settings().get(Settings.READ_ONLY)) {
      throw new WeirException(ErrorCode.ACCESS_DENIED, "A read-only session cannot write files.");
    }
    try {
      Trees.createFolders(folder.toAbsolutePath());
      var _ = rowFiles();
      try (TableLock _ = TableLock.forWriting(folder.toRealPath())) {
        List<String> earlier = rowFiles();
        long last =
            earlier.stream()
                .mapToLong(name -> Long.parseLong(ROWS.matcher(name).replaceFirst("$1")))
                .max()
                .orElse(0);
        write(table, position, folder.resolve("rows-" + (last + 1) + ".parquet"));
        Trees.sync(folder);
        for (String name : InputFile.names(folder)) {
          if (earlier.contains(name) || STAGING.matcher(name).matches()) {
            Trees.tidy(folder, () -> Trees.delete(folder.resolve(name)));
          }
        }
      }
    } catch (IOException e) {
      throw Destination.failure(folder, e);
    }
  }

  /** Returns the names of the files of rows, and refuses a folder that holds anything else. */
  private List<String> rowFiles() throws IOException {
    List<String> names =
        InputFile.names(folder).stream().filter(name -> !InputFile.isHidden(name)).toList();
    for (String name : names) {
      if (!ROWS.matcher(name).matches()) {
        throw new WeirException(
            ErrorCode.OUTPUT_EXISTS,
            "The folder %s holds `%s`, which is no part of a snapshot. Give the snapshot a folder of its own."
                .formatted(folder, name));
      }
    }
    return names;
  }

  private void write(StoredTable table, @Nullable String position, Path file) throws IOException {
    LiveVersion version = table.live().retain();
    try {
      new FileWrites(session)
          .write(
              inOrder(version),
              Arrangement.NONE,
              FileFormat.PARQUET,
              Map.of("singleFile", "true"),
              file,
              Destination.Mode.ERROR);
    } finally {
      version.release();
    }
    try {
      byte[] manifest =
          new SnapshotManifest(
                  file.getFileName().toString(),
                  Files.size(file),
                  checksum(file),
                  version.estimatedRows(),
                  table.columns(),
                  version.indexes(),
                  table.live().shape().isBroadcast(),
                  table.live().hasAskedOrder(),
                  version.retention(),
                  position == null ? version.position() : position)
              .toBytes();
      Path next = folder.resolve(MANIFEST + ".next");
      session.engine().resources().faults().reach(Faults.Point.WRITE);
      Files.write(
          next,
          manifest,
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
      Trees.sync(folder);
      session.engine().resources().faults().reach(Faults.Point.WRITE);
      Files.move(next, folder.resolve(MANIFEST), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException | RuntimeException e) {
      Trees.tidy(folder, () -> Files.delete(file));
      throw e;
    }
  }

  /**
   * Retention by count goes by the order of the rows. They are in it already, so the sort only says
   * to keep it.
   */
  private Relation inOrder(LiveVersion version) {
    List<Term> items = new ArrayList<>();
    for (StructField field : version.schema().fields()) {
      items.add(
          new Term.Alias(
              storable(column(field.name()), field.dataType()), field.name(), Position.NONE));
    }
    return session.analyze(
        new QueryTree.Select(
            new QueryTree.Stored(version.inOrder()),
            items,
            null,
            null,
            null,
            false,
            List.of(new Ordering(column(RowAction.ROW_ID), true, true))));
  }

  /** Parquet has no type for a column of bare nulls. */
  private static Term storable(Term value, DataType type) {
    return type.kind() == DataType.Kind.VOID
        ? new Term.Cast(value, DataTypes.BooleanType, false, Position.NONE)
        : value;
  }

  private static Term column(String name) {
    return new Term.Name(List.of(name), Position.NONE);
  }

  private static long checksum(Path file) throws IOException {
    CRC32C checksum = new CRC32C();
    byte[] block = new byte[1 << 16];
    try (InputStream in = Files.newInputStream(file)) {
      for (int size; (size = in.read(block)) >= 0; ) {
        if (Thread.currentThread().isInterrupted()) {
          throw new WeirException(ErrorCode.CANCELLED, "Interrupted while reading " + file + ".");
        }
        checksum.update(block, 0, size);
      }
    }
    return checksum.getValue();
  }

  /** Makes a table of the snapshot, which gets its name only once it is whole. */
  public StoredTable restore(String name) {
    SnapshotManifest manifest = manifest();
    while (true) {
      try {
        return restore(name, manifest);
      } catch (WeirException e) {
        // Another snapshot may have taken this one's place meanwhile, and deleted its rows.
        SnapshotManifest latest = manifest();
        if (latest.file().equals(manifest.file())) {
          throw e;
        }
        manifest = latest;
      }
    }
  }

  private SnapshotManifest manifest() {
    Path path = folder.resolve(MANIFEST);
    try {
      if (Files.size(path) > MOST_MANIFEST_BYTES) {
        throw SnapshotManifest.damaged(path, "it is far too long");
      }
      return SnapshotManifest.parse(Files.readAllBytes(path), path);
    } catch (NoSuchFileException e) {
      throw new WeirException(
          ErrorCode.FILE_NOT_FOUND,
          "There is no snapshot in %s: it has no %s.".formatted(folder, MANIFEST),
          e);
    } catch (IOException e) {
      throw InputFile.failure(path, e);
    }
  }

  private StoredTable restore(String name, SnapshotManifest manifest) {
    List<String> key =
        manifest.indexes().stream()
            .filter(TableIndex::isKey)
            .flatMap(index -> index.columns().stream())
            .map(at -> manifest.columns().get(at).field().name())
            .toList();
    return new TableDefinitions(session)
        .create(
            name,
            manifest.columns(),
            key,
            manifest.isBroadcast(),
            table -> {
              Relation rows = rows(manifest);
              if (manifest.hasAskedOrder()) {
                table.live().noteAskedOrder();
              }
              var _ =
                  new TableChanges(session)
                      .write(
                          table,
                          false,
                          () -> new GivenRows.Cached(session.queries().cache(name, rows)),
                          (writer, given) -> {
                            if (given.size() != manifest.rows()) {
                              throw SnapshotManifest.damaged(
                                  folder.resolve(manifest.file()),
                                  "it has %d rows, not %d"
                                      .formatted(given.size(), manifest.rows()));
                            }
                            writer.insert(given);
                            manifest.indexes().stream()
                                .filter(index -> !index.isKey())
                                .forEach(index -> writer.addIndex(index.name(), index.columns()));
                            writer.setRetention(manifest.retention());
                            Optional.ofNullable(manifest.position()).ifPresent(writer::setPosition);
                            writer.commit();
                            return given.size();
                          });
            });
  }

  /** Checks the file of rows, and returns them with the table's own types. */
  private Relation rows(SnapshotManifest manifest) {
    Path file = folder.resolve(manifest.file());
    InputFile input;
    try {
      input = InputFile.at(file, Files.readAttributes(file, BasicFileAttributes.class));
      if (input.size() != manifest.bytes()) {
        throw SnapshotManifest.damaged(
            file, "it has %d bytes, not %d".formatted(input.size(), manifest.bytes()));
      } else if (checksum(file) != manifest.checksum()) {
        throw SnapshotManifest.damaged(file, "it does not match its checksum");
      }
    } catch (NoSuchFileException _) {
      throw SnapshotManifest.damaged(file, "it is missing");
    } catch (IOException e) {
      throw InputFile.failure(file, e);
    }
    List<Term> items = new ArrayList<>();
    for (Statement.Column column : manifest.columns()) {
      DataType type = column.field().dataType();
      items.add(
          type.kind() == DataType.Kind.VOID
              ? new Term.Constant(Literal.NULL, Position.NONE)
              : new Term.Cast(column(column.field().name()), type, false, Position.NONE));
    }
    return session.analyze(
        new QueryTree.Select(
            new FileAccess(session).read(FileFormat.PARQUET, input, Map.of(), null), items, null));
  }
}
