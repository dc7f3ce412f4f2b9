package dev.weir.formats;

import dev.weir.formats.files.InputFile;
import dev.weir.tables.Splits;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartReader;
import dev.weir.vectors.stream.PartSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/** A scan whose drivers take morsels of files from one sequence. */
public final class FileScan<P extends FileScan.Morsel> implements BatchSource {
  /** A part of one file. */
  public interface Morsel extends Serializable {
    InputFile input();

    /** Returns how many rows it has, or 0 if that is not known. */
    default long rows() {
      return 0;
    }

    /** Returns how much of its file it is, by which to guess its rows. */
    default long bytes() {
      return input().size();
    }
  }

  /** Opens a driver's reader, in this process or in another. */
  @FunctionalInterface
  public interface Readers<P> extends Function<Workspace, MorselReader<P>>, Serializable {}

  /** Puts a driver's reader within another. */
  @FunctionalInterface
  interface Wrapper<P>
      extends BiFunction<MorselReader<P>, Workspace, MorselReader<P>>, Serializable {}

  private final Iterator<P> morsels;
  private final int maxReaders;
  private final Readers<P> readers;
  private final IntFunction<Iterator<P>> fewer;
  private long taken;

  /** Reads morsels that are known ahead, with as many drivers as there are morsels. */
  public FileScan(List<P> morsels, Readers<P> readers) {
    this(morsels.iterator(), morsels.size(), readers);
  }

  /** The iterator is used by one thread at a time. */
  public FileScan(Iterator<P> morsels, long maxReaders, Readers<P> readers) {
    this(morsels, _ -> morsels, maxReaders, readers);
  }

  /**
   * Takes too what gives only about some number of morsels, for files that are read to cut them.
   */
  public FileScan(
      Iterator<P> morsels, IntFunction<Iterator<P>> fewer, long maxReaders, Readers<P> readers) {
    this.fewer = fewer;

    this.morsels = morsels;
    this.maxReaders = Math.clamp(maxReaders, 1, Integer.MAX_VALUE);
    this.readers = readers;
  }

  @Override
  public int maxReaders() {
    return maxReaders;
  }

  @Override
  public BatchReader open(Workspace workspace) {
    return new Reader(readers.apply(workspace));
  }

  /** Returns a scan of the same morsels, each driver's reader of which is wrapped in another. */
  FileScan<P> wrapped(Wrapper<P> wrapper) {
    Readers<P> inner = readers;
    return new FileScan<>(
        morsels, fewer, maxReaders, workspace -> wrapper.apply(inner.apply(workspace), workspace));
  }

  /** Returns the morsels of a table, in the order of some partitions that hold whole files. */
  @SuppressWarnings("unchecked") // The places are those that it gave.
  Splits split(FileTable table, int wanted, ToIntFunction<InputFile> partition) {
    double rowsPerByte =
        (double) table.estimatedRows() / (double) Math.max(1, table.extent().bytes());
    List<Splits.Split> all = new ArrayList<>();
    fewer
        .apply(wanted)
        .forEachRemaining(morsel ->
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
    List<P> all = new ArrayList<>();
    morsels.forEachRemaining(all::add);
    all.sort(Comparator.comparingInt(morsel -> partition.applyAsInt(morsel.input())));
    return PartSource.of(
        partitions,
        all.stream()
            .map(morsel -> new PartSource.Part(partition.applyAsInt(morsel.input()), morsel.rows()))
            .toList(),
        workspace -> parts(all, readers.apply(workspace)),
        () -> {});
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
    private boolean inMorsel;
    private boolean last;
    private long number;

    Reader(MorselReader<P> reader) {
      this.reader = reader;
    }

    @Override
    public boolean next() {
      if (!inMorsel) {
        P morsel;
        synchronized (FileScan.this) {
          if (last || !morsels.hasNext()) {
            return false;
          }
          morsel = morsels.next();
          number = taken++;
        }

        reader.start(morsel);
      }
      inMorsel = reader.next();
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
    }
  }
}
