package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.Options;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.TableFormat;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.Staging;
import dev.weir.formats.output.Trees;
import dev.weir.formats.spi.PendingRows;
import dev.weir.formats.spi.WriteRequest;
import dev.weir.tables.Table;
import dev.weir.types.StructField;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.TransactionStateRow;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.transaction.DataLayoutSpec;
import io.delta.kernel.types.StringType;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One write to a table: its checks, its files and its commit. */
final class DeltaWrite {
  private static final String ENGINE = "Weir";
  private static final List<String> OPTIONS =
      List.of(
          "compression",
          "targetFileSize",
          "maxRecordsPerFile",
          "maxFolders",
          "partitionOverwriteMode",
          "overwriteSchema");

  /**
   * The table features that ask nothing more of this writer. Kernel itself refuses a table that
   * uses invariants, constraints, or generated or identity columns.
   */
  private static final Set<String> WRITABLE =
      Set.of(
          "allowColumnDefaults",
          "appendOnly",
          "changeDataFeed",
          "checkConstraints",
          "checkpointProtection",
          "columnMapping",
          "deletionVectors",
          "domainMetadata",
          "generatedColumns",
          "identityColumns",
          "inCommitTimestamp",
          "invariants",
          "rowTracking",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantType",
          "variantType-preview");

  private final WriteRequest request;
  private final PendingRows rows;
  private final DeltaLog log;
  private final Options options;
  private final Map<String, String> properties = new HashMap<>();
  private final boolean overwrites;
  private final boolean replacesSchema;
  private final boolean dynamic;

  DeltaWrite(WriteRequest request, PendingRows rows) {
    this.request = request;
    this.rows = rows;
    Map<String, String> others = new HashMap<>();
    request
        .options()
        .forEach((name, value) ->
            (name.toLowerCase(Locale.ROOT).startsWith("delta.") ? properties : others)
                .put(name, value));
    options = new Options("Delta", others, OPTIONS);
    overwrites = request.mode() == Destination.Mode.OVERWRITE;
    replacesSchema = options.flag("overwriteSchema").orElse(false) && overwrites;
    dynamic =
        options.oneOf("partitionOverwriteMode", "dynamic", "static").orElse("").equals("dynamic");
    if (dynamic && replacesSchema) {
      throw options.invalid("partitionOverwriteMode", "'static' with `overwriteSchema`");
    } else if (rows.isBucketed()) {
      throw new WeirException(ErrorCode.UNSUPPORTED, "A Delta table has no buckets.");
    }
    log = new DeltaLog(request.path(), request.context().roots(), request.faults());
  }

  void run() {
    log.translating(() -> {
      Snapshot before = log.latest().orElse(null);
      if (before == null) {
        TableFormat.refuseAround(log.root.getParent());
        TableFormat.DELTA.refuseOthersAt(log.root);
      }
      if (isWanted(before)) {
        boolean hadFolder = Files.exists(log.root);
        try {
          write(before);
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

  private void write(@Nullable Snapshot before) throws IOException {
    Transaction transaction = begin(before);
    Map<String, String> settings =
        TransactionStateRow.getConfiguration(transaction.getTransactionState(log.engine));
    requireWritable(transaction, before, settings);
    DeltaSchema schema =
        DeltaSchema.of(
            transaction.getSchema(log.engine),
            transaction.getPartitionColumns(log.engine),
            settings);
    Alignment aligned = Alignment.of(rows, schema, request.casts());
    Staging staging = Staging.begin(log.root.resolve(DeltaLog.FOLDER), request.faults());
    NewFiles files = new NewFiles(log, schema, staging);
    try (staging) {
      files.write(
          aligned,
          options,
          TableConfig.DATA_SKIPPING_NUM_INDEXED_COLS.fromMetadata(settings),
          request.context());
      List<Row> actions = new ArrayList<>(files.actions());
      if (before != null && overwrites && !replacesSchema) {
        addRemovals(before, schema, files, actions);
      }
      if (before == null) {
        create(transaction, schema, actions);
      } else {
        commit(transaction, actions);
      }
    } finally {
      if (!log.files.hasCommitted()) {
        Trees.tidy(log.root, files::discard);
      }
    }
  }

  private Transaction begin(@Nullable Snapshot before) {
    DataLayoutSpec layout =
        rows.partitions().isEmpty()
            ? DataLayoutSpec.noDataLayout()
            : DataLayoutSpec.partitioned(rows.partitions().stream().map(Column::new).toList());
    try {
      if (before == null) {
        return TableManager.buildCreateTableTransaction(
                log.name(), DeltaSchema.declare(rows.schema()), ENGINE)
            .withDataLayoutSpec(layout)
            .withTableProperties(properties)
            .withMaxRetries(0)
            .build(log.engine);
      } else if (replacesSchema) {
        Map<String, String> all = new HashMap<>(before.getTableProperties());
        // Kernel carries this one over itself, and takes it from no caller.
        all.remove(ColumnMapping.COLUMN_MAPPING_MAX_COLUMN_ID_KEY);
        all.putAll(properties);
        SnapshotImpl old = (SnapshotImpl) before;
        return keepingIdentity(
            old,
            (TransactionImpl)
                old.buildReplaceTableTransaction(DeltaSchema.declare(rows.schema()), ENGINE)
                    .withDataLayoutSpec(layout)
                    .withTableProperties(all)
                    .build(log.engine));
      }
      var update = before.buildUpdateTableTransaction(ENGINE, Operation.WRITE);
      update = properties.isEmpty() ? update : update.withTablePropertiesAdded(properties);
      // Kernel would retry an overwrite as it does an append, and keep what came between.
      return (overwrites ? update.withMaxRetries(0) : update).build(log.engine);
    } catch (KernelException | IllegalArgumentException e) {
      if (DeltaLog.isUnsupported(e)) {
        throw e;
      }
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot write the Delta table " + log.root + ": " + e.getMessage(),
          e);
    }
  }

  /**
   * Kernel's replacement is a new table, with a new id. Streams that follow the table know it by
   * its id, so this makes the same transaction for the table that is there.
   */
  private Transaction keepingIdentity(SnapshotImpl before, TransactionImpl replacement) {
    Metadata old = before.getMetadata();
    var schema = replacement.getSchema(log.engine);
    Metadata metadata =
        new Metadata(
            old.getId(),
            old.getName(),
            old.getDescription(),
            old.getFormat(),
            schema.toJson(),
            schema,
            VectorUtils.buildArrayValue(
                replacement.getPartitionColumns(log.engine), StringType.STRING),
            old.getCreatedTime(),
            VectorUtils.stringStringMapValue(
                TransactionStateRow.getConfiguration(replacement.getTransactionState(log.engine))));
    return new TransactionImpl(
        true,
        before.getDataPath(),
        Optional.of(before),
        ENGINE,
        Operation.REPLACE_TABLE,
        Optional.of(replacement.getProtocol()),
        Optional.of(metadata),
        replacement.getCommitter(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(0),
        0,
        System::currentTimeMillis);
  }

  private void requireWritable(
      Transaction transaction, @Nullable Snapshot before, Map<String, String> settings) {
    for (TableFeature feature :
        ((TransactionImpl) transaction)
            .getProtocol()
            .getImplicitlyAndExplicitlySupportedFeatures()) {
      if (!WRITABLE.contains(feature.featureName())) {
        throw new UnsupportedOperationException(
            "Weir cannot write with the table feature `" + feature.featureName() + "`.");
      }
    }
    if (before == null || !overwrites) {
      return;
    }
    if (TableConfig.APPEND_ONLY_ENABLED.fromMetadata(before.getTableProperties())) {
      throw new UnsupportedOperationException(
          "The table feature `appendOnly` forbids an overwrite.");
    } else if (TableConfig.CHANGE_DATA_FEED_ENABLED.fromMetadata(settings)) {
      throw new UnsupportedOperationException(
          "Weir can only append with the table feature `changeDataFeed`.");
    }
    for (Table source : rows.sources()) {
      if (source instanceof DeltaTable read
          && read.latest()
          && read.root().equals(log.root)
          && read.version() != before.getVersion()) {
        throw new WeirException(
            ErrorCode.WRITE_CONFLICT,
            "The rows come from version %d of %s, which is now at %d, so an overwrite would lose what was written since. Read it again, or name the version."
                .formatted(read.version(), log.root, before.getVersion()));
      }
    }
  }

  private void addRemovals(Snapshot before, DeltaSchema schema, NewFiles files, List<Row> actions)
      throws IOException {
    List<StructField> keys = schema.keys().fields();
    Set<List<Optional<Object>>> written =
        files.partitions().stream().map(texts -> values(keys, texts)).collect(Collectors.toSet());
    log.forEachFile(
        before,
        add -> {
          if (!dynamic
              || keys.isEmpty()
              || written.contains(values(keys, DeltaTable.partitionValues(add, schema)))) {
            actions.add(
                SingleAction.createRemoveFileSingleAction(
                    add.toRemoveFileRow(true, Optional.empty())));
          }
        });
  }

  /** Writers differ in their text for the same value. */
  private List<Optional<Object>> values(List<StructField> keys, List<@Nullable String> texts) {
    return IntStream.range(0, keys.size())
        .mapToObj(at ->
            Optional.ofNullable(texts.get(at)).map(PartitionValues.parser(keys.get(at), log.root)))
        .toList();
  }

  /** If another writer makes the table first, an append to the same columns can still go on. */
  private void create(Transaction transaction, DeltaSchema schema, List<Row> actions)
      throws IOException {
    try {
      log.translating(() -> {
        commit(transaction, actions);
        return this;
      });
    } catch (WeirException e) {
      if (e.code() != ErrorCode.WRITE_CONFLICT || overwrites) {
        throw e;
      }
      Snapshot made = log.requireLatest();
      if (!isWanted(made)) {
        return;
      } else if (!DeltaSchema.of(made).equals(schema)) {
        throw e;
      }
      Transaction append = begin(made);
      requireWritable(append, made, made.getTableProperties());
      commit(append, actions);
    }
  }

  /** Fails only if the log has no new version: a caller who hears of a failure writes again. */
  private void commit(Transaction transaction, List<Row> actions) {
    try {
      TransactionCommitResult result =
          transaction.commit(
              log.engine,
              CloseableIterable.inMemoryIterable(Utils.toCloseableIterator(actions.iterator())));
      for (PostCommitHook hook : result.getPostCommitHooks()) {
        if (hook.getType() == PostCommitHook.PostCommitHookType.CHECKPOINT) {
          Trees.tidy(log.root, () -> hook.threadSafeInvoke(log.engine));
        }
      }
    } catch (RuntimeException e) {
      if (!log.files.hasCommitted()) {
        throw e;
      }
      LoggerFactory.getLogger(DeltaWrite.class)
          .warn("Kernel failed after a commit to {}.", log.root, e);
    }
  }
}
