package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Options;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.TableFormat;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.Staging;
import dev.weir.formats.output.Trees;
import dev.weir.formats.output.WriteOptions;
import dev.weir.formats.spi.PendingRows;
import dev.weir.formats.spi.TableLayout;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.types.StructField;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.SingleAction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One write to a table: its checks, its files and its commit. */
final class DeltaWrite {

  private static final List<String> OPTIONS =
      List.of(
          "compression",
          "targetFileSize",
          "maxRecordsPerFile",
          "maxFolders",
          "partitionOverwriteMode",
          "overwriteSchema",
          "mergeSchema");

  private final WriteRequest request;
  private final DeltaLog log;
  private final Transactions transactions;
  private final Options options;
  private final Map<String, String> properties = new HashMap<>();
  private final boolean overwrites;
  private final boolean mergesSchema;
  private final boolean dynamic;

  /**
   * What a write does to the files that were there.
   *
   * @param removal null for an append
   * @param changesRows false if the new files have just the rows of the old
   */
  record Effect(
      String operation,
      Map<String, String> parameters,
      Map<String, Long> metrics,
      boolean changesRows,
      @Nullable Removal removal) {}

  /** Chooses the files that a write removes. */
  interface Removal {
    /** Returns which files go, given the new ones. */
    Predicate<AddFile> files(NewFiles written);

    /** Returns what else other writers must have left alone. */
    DeltaCommit.Footprint reads(NewFiles written);
  }

  DeltaWrite(WriteRequest request) {
    this.request = request;
    Map<String, String> others = new HashMap<>();
    request
        .options()
        .forEach((name, value) -> (isProperty(name) ? properties : others).put(name, value));
    options = new Options("Delta", others, OPTIONS);
    overwrites = request.mode() == Destination.Mode.OVERWRITE;
    mergesSchema = options.flag("mergeSchema").orElse(false);
    dynamic =
        options.oneOf("partitionOverwriteMode", "dynamic", "static").orElse("").equals("dynamic");
    log = new DeltaLog(request.path(), request.context().roots(), request.faults());
    transactions = new Transactions(log);
  }

  private static boolean isProperty(String name) {
    return name.toLowerCase(Locale.ROOT).startsWith("delta.");
  }

  DeltaLog log() {
    return log;
  }

  long targetFileSize() {
    return WriteOptions.of(options).targetFileSize();
  }

  boolean replacesSchema() {
    return overwrites && options.flag("overwriteSchema").orElse(false);
  }

  /** Makes a table, appends to one or overwrites it, as the mode says. */
  void run(PendingRows rows) {
    if (dynamic && replacesSchema()) {
      throw options.invalid("partitionOverwriteMode", "'static' with `overwriteSchema`");
    }
    run(rows, null);
  }

  /**
   * Is like {@link #run(PendingRows)}, but takes the columns of the table from a layout, if there
   * is one.
   */
  void run(PendingRows rows, @Nullable TableLayout layout) {
    if (layout != null) {
      properties.putAll(layout.properties());
    }
    log.translating(() -> {
      Snapshot before = log.latest().orElse(null);
      if (before == null) {
        TableFormat.refuseAround(log.root.getParent());
        TableFormat.DELTA.refuseOthersAt(log.root);
      }
      if (isWanted(before)) {
        boolean hadFolder = Files.exists(log.root);
        try {
          write(before, rows, layout);
        } finally {
          if (before == null && !log.files.hasCommitted()) {
            Trees.tidy(log.root, () -> removeEmptyFolders(hadFolder));
          }
        }
      }
      return this;
    });
  }

  /** Undoes a first write that failed, unless a file shows that another writer is at work. */
  private void removeEmptyFolders(boolean keepsRoot) throws IOException {
    List<Path> left = Trees.list(log.root);
    if (left.stream().allMatch(Files::isDirectory)) {
      for (Path folder : left.reversed()) {
        if (!keepsRoot || !folder.equals(log.root)) {
          Trees.deleteIfEmpty(folder);
        }
      }
    }
  }

  private boolean isWanted(@Nullable Snapshot before) throws IOException {
    boolean taken = before != null || holdsSomethingElse();
    if (taken && request.mode() == Destination.Mode.IGNORE) {
      return false;
    } else if (taken && (before == null || request.mode() == Destination.Mode.ERROR)) {
      throw new WeirException(
          ErrorCode.OUTPUT_EXISTS,
          before == null
              ? log.root + " is neither a Delta table nor an empty folder."
              : "There is a Delta table in "
                  + log.root
                  + " already. Choose the mode `append` or `overwrite`.");
    }
    return true;
  }

  private boolean holdsSomethingElse() throws IOException {
    if (!Files.isDirectory(log.root)) {
      return Files.exists(log.root) && !Files.isDirectory(log.root);
    }
    try (Stream<Path> children = Files.list(log.root)) {
      return children.anyMatch(child -> !InputFile.isHidden(child.getFileName().toString()))
          && !Files.isDirectory(log.root.resolve(DeltaLog.FOLDER));
    }
  }

  private void write(@Nullable Snapshot before, PendingRows rows, @Nullable TableLayout layout)
      throws IOException {
    String operation =
        layout == null ? "WRITE" : before == null ? "CREATE TABLE" : "CREATE OR REPLACE TABLE";
    Map<String, String> parameters =
        Map.of(
            "mode",
            switch (request.mode()) {
              case APPEND -> "Append";
              case OVERWRITE -> "Overwrite";
              case ERROR -> "ErrorIfExists";
              case IGNORE -> "Ignore";
            });
    Effect effect = new Effect(operation, parameters, Map.of(), true, null);
    if (before != null && layout == null && !replacesSchema()) {
      if (overwrites) {
        effect = new Effect(operation, parameters, Map.of(), true, new Overwritten(before, rows));
      }
      update(before, List.of(rows), effect);
      return;
    }
    var schema =
        layout == null ? DeltaSchema.declare(rows.schema()) : DeltaSchema.declare(layout.columns());
    List<String> partitions = layout == null ? rows.partitions() : layout.partitions();
    if (before == null) {
      Transaction transaction = transactions.create(schema, partitions, properties);
      writeFiles(
          transaction,
          List.of(rows),
          effect,
          (commit, _) -> create(transaction, commit, layout == null));
    } else {
      Transaction transaction = transactions.replace(before, schema, partitions, properties);
      Transactions.requireChangeable(
          before.getTableProperties(), transactions.properties(transaction));
      var _ = DeltaTable.isAmong(rows.sources(), log.root, before.getVersion());
      writeFiles(transaction, List.of(rows), effect, (commit, _) -> commit.run(transaction));
    }
  }

  /** Adds the rows of some queries to a table that exists, and returns how many files they fill. */
  int update(Snapshot before, List<PendingRows> queries, Effect effect) throws IOException {
    var schema =
        mergesSchema
            ? DeltaSchema.merged(
                before.getSchema(), queries.stream().map(PendingRows::schema).toList())
            : before.getSchema();
    Removal removal = effect.removal();
    if (removal == null) {
      Transaction transaction =
          transactions.update(before, schema, properties, Transactions.APPEND_RETRIES);
      return writeFiles(transaction, queries, effect, (commit, _) -> commit.run(transaction));
    }
    Transaction transaction = transactions.update(before, schema, properties, 0);
    if (overwrites) {
      Transactions.requireChangeable(
          before.getTableProperties(), transactions.properties(transaction));
    }
    return writeFiles(
        transaction,
        queries,
        effect,
        (commit, written) -> {
          Predicate<AddFile> goes = removal.files(written);
          Set<Path> removed = new HashSet<>();
          log.forEachFile(
              before,
              add -> {
                if (goes.test(add)) {
                  removed.add(log.file(add.getPath()));
                  commit
                      .actions()
                      .add(
                          SingleAction.createRemoveFileSingleAction(
                              add.toRemoveFileRow(effect.changesRows(), Optional.empty())));
                }
              });
          commit.metrics().put("numRemovedFiles", (long) removed.size());
          DeltaCommit.Footprint reads = removal.reads(written);
          if (!commit.actions().isEmpty() || overwrites) {
            commit.run(
                transaction,
                latest -> transactions.update(latest, schema, properties, 0),
                new DeltaCommit.Footprint(reads.covers(), reads.includes().or(removed::contains)));
          }
        });
  }

  /** What an overwrite removes: every file, or those of the partitions that get rows. */
  private final class Overwritten implements Removal {
    private final DeltaSchema schema;
    private final List<StructField> keys;
    private final boolean readsTable;

    Overwritten(Snapshot before, PendingRows rows) {
      schema = DeltaSchema.of(before);
      keys = schema.keys().fields();
      readsTable = DeltaTable.isAmong(rows.sources(), log.root, before.getVersion());
    }

    @Override
    public Predicate<AddFile> files(NewFiles written) {
      Set<List<Optional<Object>>> partitions =
          written.partitions().stream().map(this::values).collect(Collectors.toSet());
      return add ->
          !dynamic
              || keys.isEmpty()
              || partitions.contains(values(PartitionValues.of(add, schema)));
    }

    @Override
    public DeltaCommit.Footprint reads(NewFiles written) {
      return new DeltaCommit.Footprint(
          added -> readsTable || added.stream().anyMatch(files(written)), _ -> readsTable);
    }

    /** Writers differ in their text for the same value. */
    private List<Optional<Object>> values(List<@Nullable String> texts) {
      return IntStream.range(0, keys.size())
          .mapToObj(at ->
              Optional.ofNullable(texts.get(at))
                  .map(PartitionValues.parser(keys.get(at), log.root)))
          .toList();
    }
  }

  /** Finishes a commit that so far adds the new files, and makes it. */
  private interface Finisher {
    void commit(DeltaCommit commit, NewFiles written) throws IOException;
  }

  /** Writes files and has them committed, or else removes them. Returns how many there are. */
  private int writeFiles(
      Transaction transaction, List<PendingRows> queries, Effect effect, Finisher finisher)
      throws IOException {
    DeltaSchema schema = schema(transaction);
    List<Alignment> aligned =
        queries.stream()
            .map(rows -> Alignment.of(rows, schema, request.casts(), mergesSchema))
            .toList();
    int indexed =
        TableConfig.DATA_SKIPPING_NUM_INDEXED_COLS.fromMetadata(
            transactions.properties(transaction));
    NewFiles files = new NewFiles(log, schema, effect.changesRows());
    try {
      for (Alignment rows : aligned) {
        try (Staging staging = Staging.begin(log.root.resolve(DeltaLog.FOLDER), request.faults())) {
          files.write(staging, rows, options, indexed, request.context());
        }
      }
      Map<String, Long> metrics = new HashMap<>(effect.metrics());
      metrics.put("numAddedFiles", (long) files.actions().size());
      metrics.put("numOutputRows", files.rows());
      finisher.commit(
          new DeltaCommit(
              log,
              effect.operation(),
              effect.parameters(),
              metrics,
              new ArrayList<>(files.actions())),
          files);
      return files.actions().size();
    } finally {
      if (!log.files.hasCommitted()) {
        Trees.tidy(log.root, files::discard);
      }
    }
  }

  private DeltaSchema schema(Transaction transaction) {
    return DeltaSchema.of(
        transaction.getSchema(log.engine),
        transaction.getPartitionColumns(log.engine),
        transactions.properties(transaction));
  }

  /** If another writer makes the table first, an append to the same columns can still go on. */
  private void create(Transaction transaction, DeltaCommit commit, boolean mayAppend)
      throws IOException {
    try {
      log.translating(() -> {
        commit.run(transaction);
        return this;
      });
    } catch (WeirException e) {
      if (e.code() != ErrorCode.WRITE_CONFLICT || overwrites || !mayAppend) {
        throw e;
      }
      Snapshot made = log.requireLatest();
      if (!isWanted(made)) {
        return;
      } else if (!DeltaSchema.of(made).equals(schema(transaction))) {
        throw e;
      }
      commit.run(
          transactions.update(made, made.getSchema(), properties, Transactions.APPEND_RETRIES));
    }
  }
}
