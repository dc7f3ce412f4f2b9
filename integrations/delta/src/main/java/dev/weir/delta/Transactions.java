package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.TransactionImpl;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.data.TransactionStateRow;
import io.delta.kernel.internal.tablefeatures.TableFeature;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.SchemaUtils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.transaction.DataLayoutSpec;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Starts Kernel's transactions on a table, unless Weir cannot keep the table's rules. */
record Transactions(DeltaLog log) {
  private static final String ENGINE = "Weir";

  /** As many times as Kernel tries by default. */
  static final int APPEND_RETRIES = 200;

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

  Transaction create(StructType schema, List<String> partitions, Map<String, String> properties) {
    return checked(() ->
        TableManager.buildCreateTableTransaction(log.name(), schema, ENGINE)
            .withDataLayoutSpec(layout(partitions))
            .withTableProperties(properties)
            .withMaxRetries(0)
            .build(log.engine));
  }

  /**
   * Gives a table other columns, and removes its rows. Kernel's replacement is a new table, with a
   * new id. Streams that follow the table know it by its id, so this makes the same transaction for
   * the table that is there.
   */
  Transaction replace(
      Snapshot before, StructType schema, List<String> partitions, Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(before.getTableProperties());
    // Kernel carries this one over itself, and takes it from no caller.
    all.remove(ColumnMapping.COLUMN_MAPPING_MAX_COLUMN_ID_KEY);
    all.putAll(properties);
    SnapshotImpl old = (SnapshotImpl) before;
    return checked(() -> {
      TransactionImpl replacement =
          (TransactionImpl)
              old.buildReplaceTableTransaction(schema, ENGINE)
                  .withDataLayoutSpec(layout(partitions))
                  .withTableProperties(all)
                  .build(log.engine);
      return keepingIdentity(
          old, replacement, replacement.getSchema(log.engine), Operation.REPLACE_TABLE, 0);
    });
  }

  /**
   * Changes a table's files.
   *
   * @param schema the table's own, or that with more fields
   */
  Transaction update(
      Snapshot before, StructType schema, Map<String, String> properties, int retries) {
    return checked(() -> {
      var update =
          before.buildUpdateTableTransaction(ENGINE, Operation.WRITE).withMaxRetries(retries);
      update = properties.isEmpty() ? update : update.withTablePropertiesAdded(properties);
      if (schema.equals(before.getSchema())) {
        return update.build(log.engine);
      } else if (DeltaSchema.of(before).mapping() != ColumnMapping.ColumnMappingMode.NONE) {
        return update.withUpdatedSchema(schema).build(log.engine);
      }
      // Kernel changes only mapped columns, though any table may gain some.
      TransactionImpl plain = (TransactionImpl) update.build(log.engine);
      if (ColumnMapping.getColumnMappingMode(properties(plain))
          != ColumnMapping.ColumnMappingMode.NONE) {
        throw new IllegalArgumentException(
            "column mapping cannot be turned on while columns are added.");
      }
      SchemaUtils.validateSchema(schema, false, false, false);
      return keepingIdentity((SnapshotImpl) before, plain, schema, Operation.WRITE, retries);
    });
  }

  /** Returns a transaction like another, which gives a table a schema and leaves it its id. */
  private Transaction keepingIdentity(
      SnapshotImpl before,
      TransactionImpl like,
      StructType schema,
      Operation operation,
      int retries) {
    Metadata old = before.getMetadata();
    Metadata metadata =
        new Metadata(
            old.getId(),
            old.getName(),
            old.getDescription(),
            old.getFormat(),
            schema.toJson(),
            schema,
            VectorUtils.buildArrayValue(like.getPartitionColumns(log.engine), StringType.STRING),
            old.getCreatedTime(),
            VectorUtils.stringStringMapValue(properties(like)));
    Protocol protocol =
        TableFeatures.autoUpgradeProtocolBasedOnMetadata(metadata, List.of(), like.getProtocol())
            .map(upgrade -> upgrade._1)
            .orElse(like.getProtocol());
    boolean replaces = operation == Operation.REPLACE_TABLE;
    return new TransactionImpl(
        replaces,
        before.getDataPath(),
        Optional.of(before),
        ENGINE,
        operation,
        Optional.of(protocol).filter(next -> replaces || !next.equals(before.getProtocol())),
        Optional.of(metadata),
        like.getCommitter(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(retries),
        0,
        System::currentTimeMillis);
  }

  /** Returns the properties that a transaction leaves its table with. */
  Map<String, String> properties(Transaction transaction) {
    return TransactionStateRow.getConfiguration(transaction.getTransactionState(log.engine));
  }

  private static DataLayoutSpec layout(List<String> partitions) {
    return partitions.isEmpty()
        ? DataLayoutSpec.noDataLayout()
        : DataLayoutSpec.partitioned(partitions.stream().map(Column::new).toList());
  }

  private Transaction checked(Supplier<Transaction> builder) {
    Transaction transaction;
    try {
      transaction = builder.get();
    } catch (KernelException | IllegalArgumentException e) {
      if (DeltaLog.isUnsupported(e)) {
        throw e;
      }
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot write the Delta table " + log.root + ": " + e.getMessage(),
          e);
    }
    requireKnown(((TransactionImpl) transaction).getProtocol());
    return transaction;
  }

  static void requireKnown(Protocol protocol) {
    for (TableFeature feature : protocol.getImplicitlyAndExplicitlySupportedFeatures()) {
      if (!WRITABLE.contains(feature.featureName())) {
        throw new UnsupportedOperationException(
            "Weir cannot write with the table feature `" + feature.featureName() + "`.");
      }
    }
  }

  /**
   * Refuses to change or remove rows of a table that forbids it, or that would need a record of
   * each.
   */
  static void requireChangeable(Map<String, String> before, Map<String, String> after) {
    if (TableConfig.APPEND_ONLY_ENABLED.fromMetadata(before)) {
      throw new UnsupportedOperationException(
          "The table feature `appendOnly` forbids changing or removing rows.");
    } else if (TableConfig.CHANGE_DATA_FEED_ENABLED.fromMetadata(after)) {
      throw new UnsupportedOperationException(
          "Weir can only append with the table feature `changeDataFeed`.");
    }
  }
}
