package dev.weir.formats;

import dev.weir.core.Cancellation;
import dev.weir.core.Planning;
import dev.weir.core.Workers;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.objects.Prefetch;
import dev.weir.tables.Splits;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartReader;
import dev.weir.vectors.stream.PartSource;
import dev.weir.vectors.stream.ScanSummary;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A scan whose drivers take morsels of files from one sequence. */
public final class FileScan<P extends FileScan.Morsel> implements BatchSource {
  /** A part of one file. */
  public interface Morsel extends Serializable {
    InputFile input();

    /** Returns how many rows it has, or 0 if that is not known. */
    default long rows() {
      return 0;
    }

    /** Returns the bytes that reading it takes, if they are one range. */
    default List<Prefetch.Extent> extents() {
      return List.of();
    }

    /** Returns how much of its file it is, by which to guess its rows. */
    default long bytes() {
      return input().size();
    }
  }

  /**
   * What a driver takes at a time. Finding its morsels may mean reading the file, which the driver
   * does by itself, while others do the same for later parts. Thread-safe.
   */
  @FunctionalInterface
  public interface Part<P> {
    /** Returns its morsels, which may be none, in order. */
    List<P> morsels(Cancellation cancellation);
  }

  /** A part that is one morsel, which takes no finding. */
  record Known<P>(P morsel) implements Part<P> {
    @Override
    public List<P> morsels(Cancellation cancellation) {
      return List.of(morsel);
    }
  }

  /** Opens a driver's reader, in this process or in another. */
  @FunctionalInterface
  public interface Readers<P> extends Function<Workspace, MorselReader<P>>, Serializable {}

  /** Tells one thread what the files' metadata says of a morsel's columns of integers. */
  public interface Ranges<P> {
    /**
     * Returns bounds on a column's values.
     *
     * @param exact whether both must be values of the morsel's column, or of its neighbours in the
     *     same scan
     */
    Optional<ScanSummary.Range> of(P morsel, int column, boolean exact);

    /** Returns false only if none of a column's values is null. */
    boolean mayHaveNull(P morsel, int column);
  }

  /** Puts a driver's reader within another. */
  @FunctionalInterface
  interface Wrapper<P>
      extends BiFunction<MorselReader<P>, Workspace, MorselReader<P>>, Serializable {}

  private final List<Part<P>> parts;
  private final IntFunction<List<Part<P>>> fewer;
  private final Workers workers;
  private final Readers<P> readers;
  private final AtomicInteger taken = new AtomicInteger();
  private @Nullable Function<Workspace, Ranges<P>> ranges;
  private int columns;
  private boolean lastFirst;
  private int prunedColumn;
  private @Nullable Pruner pruner;
  private boolean needsNulls;
  private @Nullable Function<Workspace, Function<P, List<Prefetch.Extent>>> extents;
  private @Nullable ReadAhead<P> ahead;

  /** Reads morsels that are known ahead. */
  public FileScan(List<P> morsels, Readers<P> readers) {
    this(morsels.stream().<Part<P>>map(Known::new).toList(), Workers.NONE, readers);
    if (!morsels.isEmpty() && morsels.getFirst().input().isObject()) {
      extents = _ -> Morsel::extents;
    }
  }

  /** Takes workers for when all the morsels are wanted at once. */
  public FileScan(List<Part<P>> parts, Workers workers, Readers<P> readers) {
    this(parts, _ -> parts, workers, readers);
  }

  /** Takes too what gives only about some number of parts, for files that are read to cut them. */
  public FileScan(
      List<Part<P>> parts, IntFunction<List<Part<P>>> fewer, Workers workers, Readers<P> readers) {
    this.parts = parts;
    this.fewer = fewer;
    this.workers = workers;
    this.readers = readers;
  }

  @Override
  public int maxReaders() {
    return Math.max(1, parts.size());
  }

  /**
   * Says that each morsel knows its number of rows, and may know the ranges of the scan's columns.
   */
  public FileScan<P> withRanges(int columnCount, Function<Workspace, Ranges<P>> known) {
    columns = columnCount;
    ranges = known;
    return this;
  }

  /**
   * Has the bytes of coming morsels fetched from their objects, given what tells one thread which
   * those are.
   */
  public FileScan<P> readingAhead(Function<Workspace, Function<P, List<Prefetch.Extent>>> needed) {
    extents = needed;
    return this;
  }

  private synchronized ReadAhead<P> ahead(Workspace workspace) {
    if (ahead == null) {
      ahead = new ReadAhead<>(lastFirst ? parts.reversed() : parts, workspace);
    }
    return ahead;
  }

  @Override
  public synchronized void close() {
    if (ahead != null) {
      ahead.close();
    }
  }

  /** It is worth reading backwards only where that lets morsels be left out. */
  @Override
  public void giveLastFirst() {
    lastFirst = pruner != null && ranges != null;
  }

  @Override
  public void prune(int column, Pruner test) {
    prunedColumn = column;
    pruner = test;
    needsNulls = false;
  }

  @Override
  public void pruneUnlessNull(int column, Pruner test) {
    prune(column, test);
    needsNulls = true;
  }

  @Override
  public Optional<ScanSummary> summary(Workspace workspace) {
    if (ranges == null) {
      return Optional.empty();
    }
    Ranges<P> known = ranges.apply(workspace);
    List<P> all = morselsOf(parts);
    // An object's summary is that of the version that was listed. Opening a file fails if it has
    // changed, as reading it would.
    all.stream()
        .map(Morsel::input)
        .distinct()
        .forEach(file -> {
          if (!file.isObject()) {
            new OpenFile(file, workspace.cancellation()).close();
          }
        });
    List<Optional<ScanSummary.Range>> totals = new ArrayList<>();
    for (int column = 0; column < columns; column++) {
      Optional<ScanSummary.Range> total = Optional.of(ScanSummary.Range.EMPTY);
      for (int at = 0; at < all.size() && total.isPresent(); at++) {
        total = known.of(all.get(at), column, true).map(total.get()::with);
      }
      totals.add(total);
    }
    return Optional.of(new ScanSummary(all.stream().mapToLong(Morsel::rows).sum(), totals));
  }

  @Override
  public BatchReader open(Workspace workspace) {
    return new Reader(workspace);
  }

  private Predicate<P> needed(Workspace workspace) {
    Pruner test = pruner;
    if (test == null || ranges == null) {
      return _ -> true;
    }
    Ranges<P> known = ranges.apply(workspace);
    return morsel ->
        (needsNulls && known.mayHaveNull(morsel, prunedColumn))
            || known
                .of(morsel, prunedColumn, false)
                .map(range -> test.needs(range.least(), range.greatest()))
                .orElse(true);
  }

  /** Returns a scan of the same morsels, each driver's reader of which is wrapped in another. */
  FileScan<P> wrapped(Wrapper<P> wrapper) {
    Readers<P> inner = readers;
    FileScan<P> scan =
        new FileScan<>(
            parts, fewer, workers, workspace -> wrapper.apply(inner.apply(workspace), workspace));
    scan.extents = extents;
    return scan;
  }

  /** Returns the morsels of a table, in the order of some partitions that hold whole files. */
  @SuppressWarnings("unchecked") // The places are those that it gave.
  Splits split(FileTable table, int wanted, ToIntFunction<InputFile> partition) {
    double rowsPerByte =
        (double) table.estimatedRows() / (double) Math.max(1, table.extent().bytes());
    List<Splits.Split> all = new ArrayList<>();
    morselsOf(fewer.apply(wanted))
        .forEach(morsel ->
            all.add(
                new Splits.Split(
                    morsel,
                    partition.applyAsInt(morsel.input()),
                    morsel.rows() > 0
                        ? morsel.rows()
                        : (long) (rowsPerByte * (double) morsel.bytes()))));
    all.sort(Comparator.comparingInt(Splits.Split::partition));
    Readers<P> own = readers;
    return new Splits(
        all, (places, workspace) -> parts((List<P>) (List<?>) places, own.apply(workspace)));
  }

  /** Returns the same rows in numbered partitions, each of whole files. */
  PartSource partitioned(int partitions, ToIntFunction<InputFile> partition) {
    List<P> all = new ArrayList<>(morselsOf(parts));
    all.sort(Comparator.comparingInt(morsel -> partition.applyAsInt(morsel.input())));
    return PartSource.of(
        partitions,
        all.stream()
            .map(morsel -> new PartSource.Part(partition.applyAsInt(morsel.input()), morsel.rows()))
            .toList(),
        workspace -> parts(all, readers.apply(workspace)),
        () -> {});
  }

  private List<P> morselsOf(List<Part<P>> some) {
    Cancellation cancellation = Planning.cancellation();
    return workers.map(some.size(), cancellation, at -> some.get(at).morsels(cancellation)).stream()
        .flatMap(List::stream)
        .toList();
  }

  private static <P> PartReader parts(List<P> morsels, MorselReader<P> reader) {
    return new PartReader() {
      @Override
      public void start(int part) {
        reader.start(morsels.get(part));
      }

      @Override
      public boolean next() {
        return reader.next();
      }

      @Override
      public Batch batch() {
        return reader.batch();
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }

  private final class Reader implements BatchReader {
    private final MorselReader<P> reader;
    private final Cancellation cancellation;
    private final Predicate<P> needed;
    private boolean inMorsel;
    private boolean last;
    private Iterator<P> rest = Collections.emptyIterator();
    private int number;

    private int turn;
    private final @Nullable ReadAhead<P> fetcher;
    private final Function<P, List<Prefetch.Extent>> wanted;
    private @Nullable Prefetch bytes;

    Reader(Workspace workspace) {
      reader = readers.apply(workspace);
      needed = needed(workspace);
      cancellation = workspace.cancellation();
      fetcher = extents == null ? null : ahead(workspace);
      Function<P, List<Prefetch.Extent>> all =
          extents == null ? _ -> List.of() : extents.apply(workspace);
      wanted = morsel -> needed.test(morsel) ? all.apply(morsel) : List.of();
    }

    private List<P> morsels() {
      try {
        return fetcher == null ? parts.get(number).morsels(cancellation) : fetcher.morsels(turn);
      } catch (IOException e) {
        throw new WeirException(ErrorCode.CANCELLED, "The scan was interrupted.", e);
      }
    }

    private void start(P morsel) {
      if (fetcher != null) {
        Optional.ofNullable(bytes).ifPresent(fetcher::release);
        bytes = fetcher.next(turn, wanted).orElse(null);
      }
      inMorsel = needed.test(morsel);
      if (inMorsel && bytes != null) {
        ScopedValue.where(Prefetch.OF_MORSEL, bytes).run(() -> reader.start(morsel));
      } else if (inMorsel) {
        reader.start(morsel);
      }
    }

    @Override
    public boolean next() {
      if (!inMorsel && !rest.hasNext()) {
        int next = last ? parts.size() : taken.getAndIncrement();
        if (next >= parts.size()) {
          return false;
        }
        number = lastFirst ? parts.size() - 1 - next : next;
        turn = next;
        rest = morsels().iterator();
      }
      if (!inMorsel && rest.hasNext()) {
        start(rest.next());
      }
      inMorsel = inMorsel && reader.next();
      return true;
    }

    @Override
    public Batch batch() {
      return inMorsel ? reader.batch() : Batch.EMPTY;
    }

    @Override
    public boolean takeNoMore() {
      last = true;
      return true;
    }

    @Override
    public long morsel() {
      return number;
    }

    @Override
    public void close() {
      reader.close();
      if (fetcher != null && bytes != null) {
        fetcher.release(bytes);
      }
    }
  }
}
