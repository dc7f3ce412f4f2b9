package dev.weir.delta;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.output.Trees;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.TransactionCommitResult;
import io.delta.kernel.commit.CommitFailedException;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.hook.PostCommitHook;
import io.delta.kernel.internal.DeltaLogActionUtils.DeltaAction;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/**
 * Adds a version to a log.
 *
 * @param operation what the table's history calls it. Kernel has no name for most, and takes no
 *     metrics
 */
record DeltaCommit(
    DeltaLog log,
    String operation,
    Map<String, String> parameters,
    Map<String, Long> metrics,
    List<Row> actions) {

  /**
   * What a change has read or replaces, and so what other writers must have left alone.
   *
   * @param covers whether the change would have read or replaced any of some new files
   * @param includes whether it read or replaces a file
   */
  record Footprint(Predicate<List<AddFile>> covers, Predicate<Path> includes) {}

  /** Fails only if the log has no new version: a caller who hears of a failure writes again. */
  void run(Transaction transaction) {
    try {
      TransactionCommitResult result =
          transaction.commit(
              new LocalEngine(log.files, this::described),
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
      LoggerFactory.getLogger(DeltaCommit.class)
          .warn("Kernel failed after a commit to {}.", log.root, e);
    }
  }

  /**
   * Commits a change to a version, after any later ones that leave its footprint alone. That is
   * Delta's isolation level {@code Serializable}. Kernel's own retries know only of appends.
   *
   * @param first a transaction on that version that is not retried
   * @param again makes the same transaction on a later version
   */
  void run(Transaction first, Function<Snapshot, Transaction> again, Footprint footprint)
      throws IOException {
    Transaction transaction = first;
    for (int tries = 1; ; tries++) {
      try {
        run(transaction);
        return;
      } catch (KernelException e) {
        if (!(e instanceof ConcurrentWriteException
            || (e.getCause() instanceof CommitFailedException failed && failed.isConflict()))) {
          throw e;
        }
        Snapshot latest = log.requireLatest();
        if (tries > Transactions.APPEND_RETRIES
            || latest.getVersion() <= transaction.getReadTableVersion()) {
          throw e;
        }
        requireUntouched(footprint, transaction.getReadTableVersion() + 1, latest.getVersion());
        transaction = again.apply(latest);
      }
    }
  }

  private void requireUntouched(Footprint footprint, long first, long last) throws IOException {
    List<AddFile> added = new ArrayList<>();
    log.forEachAction(
        first,
        last,
        Set.of(DeltaAction.ADD, DeltaAction.REMOVE, DeltaAction.METADATA, DeltaAction.PROTOCOL),
        row -> {
          if (DeltaLog.action(row, DeltaAction.METADATA).isPresent()
              || DeltaLog.action(row, DeltaAction.PROTOCOL).isPresent()) {
            throw conflict("changed its columns, properties or protocol");
          } else if (DeltaLog.action(row, DeltaAction.REMOVE)
              .filter(
                  remove -> footprint.includes().test(log.file(new RemoveFile(remove).getPath())))
              .isPresent()) {
            throw conflict("removed files that this write reads or replaces");
          }
          DeltaLog.action(row, DeltaAction.ADD)
              .map(AddFile::new)
              .filter(AddFile::getDataChange)
              .ifPresent(added::add);
        });
    if (!added.isEmpty() && footprint.covers().test(added)) {
      throw conflict("added rows that this write might have read or replaced");
    }
  }

  private WeirException conflict(String deed) {
    return new WeirException(
        ErrorCode.WRITE_CONFLICT,
        "Another writer of the Delta table %s %s, so nothing was written. Try again."
            .formatted(log.root, deed));
  }

  private Row described(Row action) {
    if (action.isNullAt(SingleAction.COMMIT_INFO_ORDINAL)) {
      return action;
    }
    Row info = action.getStruct(SingleAction.COMMIT_INFO_ORDINAL);
    Map<String, String> texts = new TreeMap<>();
    metrics.forEach((name, count) -> texts.put(name, count.toString()));
    var fields = info.getSchema();
    return SingleAction.createCommitInfoSingleAction(
        new DelegateRow(
            info,
            Map.of(
                fields.indexOf("operation"), operation,
                fields.indexOf("operationParameters"),
                    VectorUtils.stringStringMapValue(new TreeMap<>(parameters)),
                fields.indexOf("operationMetrics"), VectorUtils.stringStringMapValue(texts))));
  }
}
