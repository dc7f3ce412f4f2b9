package dev.weir.operators.aggregate.states;

import dev.weir.core.UserCode;
import dev.weir.expressions.aggregate.JavaAggregate;
import dev.weir.memory.Raw;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.heap.HeapBatch;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a caller's aggregate, which sees only copies on the heap. A group keeps a word that says
 * whether it has had a row, and then the function's own words.
 */
public record JavaAccumulator(
    JavaAggregate code, List<Integer> arguments, StructType types, int offset)
    implements Accumulator {
  private static String name(JavaAggregate code) {
    return "The function `" + code.name() + "`";
  }

  private static long[] load(long state, long[] into) {
    for (int word = 0; word < into.length; word++) {
      into[word] = Raw.getLong(state + 8L * (word + 1));
    }
    return into;
  }

  private static void store(long[] words, long state) {
    Raw.putLong(state, 1);
    for (int word = 0; word < words.length; word++) {
      Raw.putLong(state + 8L * (word + 1), words[word]);
    }
  }

  @Override
  public void update(Batch input, long groups, States states) {
    HeapBatch values =
        new HeapBatch(types)
            .add(
                new MappedBatch(arguments.stream().mapToInt(Integer::intValue).toArray())
                    .show(input));
    long[] words = new long[code.stateWords()];
    int count = values.size();
    JavaAggregate.Folder folder = code.folder(values);
    UserCode.call(
        name(code),
        () -> {
          for (int row = 0; row < count; row++) {
            if (!hasNull(values, row)) {
              long state = states.row(groups, row) + offset;
              folder.add(load(state, words), row);
              store(words, state);
            }
          }
          return words;
        });
  }

  private boolean hasNull(HeapBatch values, int row) {
    for (int column = 0; column < arguments.size(); column++) {
      if (values.column(column).isNull(row)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    long[] words = new long[code.stateWords()];
    long[] others = new long[words.length];
    BiConsumer<long[], long[]> merger = code.merger();
    UserCode.call(
        name(code),
        () -> {
          for (int row = 0; row < count; row++) {
            long other = rows + row * states.width + offset;
            long state = states.row(groups, row) + offset;
            if (Raw.getLong(other) != 0 && Raw.getLong(state) == 0) {
              store(load(other, others), state);
            } else if (Raw.getLong(other) != 0) {
              merger.accept(load(state, words), load(other, others));
              store(words, state);
            }
          }
          return words;
        });
  }

  public static Finisher finisher(JavaAggregate code, int offset) {
    return (rows, width, count, into) -> {
      HeapBatch results = new HeapBatch(new StructType().add(code.name(), into.type(), true));
      Consumer<long @Nullable []> finisher = code.finisher(results);
      long[] words = new long[code.stateWords()];
      UserCode.call(
          name(code),
          () -> {
            for (long row = 0, state = rows + offset; row < count; row++, state += width) {
              finisher.accept(Raw.getLong(state) == 0 ? null : load(state, words));
            }
            return words;
          });
      results.column(0).store(0, count, into, _ -> {});
    };
  }
}
