package dev.weir.planner.syntax;

import dev.weir.errors.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes comparisons of rows, such as {@code (a, b) IN ((1, 2))}, in terms of their columns. */
public final class RowComparisons {
  private static final Set<String> COMPARISONS = Set.of("=", "!=", "<=>", "in");

  private RowComparisons() {}

  public static boolean isOne(Term.Apply apply) {
    return COMPARISONS.contains(apply.function())
        && apply.arguments().size() > 1
        && apply.arguments().stream()
            .allMatch(term -> term instanceof Term.Apply row && row.isRow());
  }

  /** As in Spark, which compares rows as structs, a null within one equals a null. */
  public static Term expand(Term.Apply apply) {
    Position position = apply.position();
    List<Term> first = ((Term.Apply) apply.arguments().getFirst()).arguments();
    List<Term> choices = new ArrayList<>();
    for (Term other : apply.arguments().subList(1, apply.arguments().size())) {
      List<Term> second = ((Term.Apply) other).arguments();
      if (first.size() != second.size() || first.size() < 2) {
        throw position.error(
            ErrorCode.TYPE_MISMATCH,
            "A row of %d values cannot be compared with one of %d."
                .formatted(first.size(), second.size()));
      }
      List<Term> tests =
          IntStream.range(0, first.size())
              .<Term>mapToObj(
                  at -> new Term.Apply("<=>", List.of(first.get(at), second.get(at)), position))
              .toList();
      choices.add(new Term.Apply("and", tests, position));
    }
    Term any = choices.size() == 1 ? choices.getFirst() : new Term.Apply("or", choices, position);
    return Term.Apply.once(
        first, apply.function().equals("!=") ? new Term.Apply("not", List.of(any), position) : any);
  }
}
