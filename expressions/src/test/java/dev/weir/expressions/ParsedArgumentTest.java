package dev.weir.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.HeapAccount;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How often an argument's values are compiled, and the heap that they keep. */
class ParsedArgumentTest extends EvaluationFixture {
  private final List<String> made = new ArrayList<>();

  private void ask(int bytes, int distinct, int rounds) {
    ParsedArgument<Integer> parsed =
        ParsedArgument.pattern(
            workspace,
            text -> {
              made.add(text);
              return Integer.valueOf(text);
            },
            bytes);
    Vector texts = new Vector(DataTypes.StringType, workspace);
    for (int at = 0; at < distinct * rounds; at++) {
      long view = texts.start(1);
      Values.set(texts, 0, "0".repeat(at % distinct % 20) + at % distinct);
      assertThat(parsed.of(view)).isEqualTo(at % distinct);
    }
  }

  @AfterEach
  void giveHeapBack() {
    workspace.cancellation().heap().close();
  }

  @Test
  void eachValueIsCompiledOnceAndCounted() {
    ask(4096, 500, 3);
    assertThat(made).hasSize(500).doesNotHaveDuplicates();
    assertThat(workspace.cancellation().heap().held()).isGreaterThanOrEqualTo(500 * 4096);
  }

  @Test
  void theirNumberIsBounded() {
    ask(1024, 20_000, 1);
    assertThat(workspace.cancellation().heap().held()).isLessThan(4 << 20);
  }

  @Test
  void theirHeapIsBounded() {
    ask((int) (HeapAccount.HEAP / 100), 200, 2);
    assertThat(workspace.cancellation().heap().held()).isLessThanOrEqualTo(HeapAccount.HEAP / 16);
  }
}
