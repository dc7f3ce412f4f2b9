package dev.weir.tables;

import dev.weir.expressions.Expression;
import dev.weir.vectors.stream.BatchSource;
import java.util.List;

/** Fills a slot of a plan until a run puts a table with rows there. */
public interface Placeholder extends Table {
  @Override
  default BatchSource scan(List<Integer> columns, List<Expression> filters) {
    throw new IllegalStateException("Nothing took the place of " + name());
  }
}
