package dev.weir;

import dev.weir.core.UserCode;
import dev.weir.function.FilterFunction;
import dev.weir.function.FlatMapFunction;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A caller's function of objects, as one of the batches of a partition. */
record ObjectMapping<T, U>(
    StructType input, Encoder<T> given, FlatMapFunction<T, U> function, Encoder<U> results)
    implements MapPartitionsFunction {
  private static final int BATCH_ROWS = 1024;

  @Override
  public Iterator<ColumnBatch> call(Iterator<ColumnBatch> batches) {
    Iterator<U> made =
        flattened(
            objects(batches, given.reader(input)),
            object -> UserCode.unchecked(() -> function.call(object)));
    Function<U, @Nullable Object[]> values = results.writer();
    ColumnBatch batch = ColumnBatch.of(results.schema());
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return made.hasNext();
      }

      @Override
      public ColumnBatch next() {
        batch.clear();
        while (batch.size() < BATCH_ROWS && made.hasNext()) {
          batch.addRow(values.apply(made.next()));
        }
        return batch;
      }
    };
  }

  static <T> Iterator<T> objects(Iterator<ColumnBatch> batches, Function<Row, T> reader) {
    return flattened(
        batches,
        batch ->
            IntStream.range(0, batch.size())
                .mapToObj(row -> reader.apply(batch.getRow(row)))
                .iterator());
  }

  /** Returns the rows whose objects pass a test, with all their columns. */
  static <T> Iterator<ColumnBatch> kept(
      Iterator<ColumnBatch> batches, Function<Row, T> reader, FilterFunction<T> test) {
    return mapped(
        batches,
        batch -> {
          HeapBatch passed = new HeapBatch(batch.schema);
          for (int row = 0; row < batch.size(); row++) {
            T object = reader.apply(batch.getRow(row));
            if (UserCode.unchecked(() -> test.call(object))) {
              passed.add(batch.rows, row, 1);
            }
          }
          return new ColumnBatch(batch.schema, passed);
        });
  }

  static <A, B> Iterator<B> mapped(Iterator<A> source, Function<A, B> function) {
    return flattened(source, item -> Collections.singleton(function.apply(item)).iterator());
  }

  /** Unlike a stream's, this takes one result at a time, however many an item gives. */
  private static <A, B> Iterator<B> flattened(
      Iterator<A> source, Function<A, Iterator<B>> function) {
    return new Iterator<>() {
      private Iterator<B> part = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        while (!part.hasNext() && source.hasNext()) {
          part = function.apply(source.next());
        }
        return part.hasNext();
      }

      @Override
      public B next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return part.next();
      }
    };
  }
}
