package dev.weir.profile.diagnosis;

import dev.weir.profile.Finding;
import dev.weir.profile.Operator;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.text.Units;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Applies every rule to a profile. */
public final class Diagnosis {
  /** A plan with thousands of like branches would otherwise give a finding for each. */
  private static final int MOST_OF_A_KIND = 5;

  private Diagnosis() {}

  /** Returns the findings by their kind, and within a kind the slowest operator's first. */
  public static List<Finding> of(Profile profile) {
    Plan plan = profile.plan();
    JoinRules joins = new JoinRules(profile, plan);
    PartitionRules partitions = new PartitionRules(profile, plan);
    EstimateRule estimates = new EstimateRule(profile, plan);
    List<Function<Operator, Optional<Finding>>> rules =
        List.of(
            joins::multiplication,
            joins::nestedLoop,
            new SkewRule(profile, plan)::apply,
            joins::fallback,
            partitions::needless,
            partitions::tooMany,
            partitions::tooFew,
            new StorageRules(profile)::heavySpill,
            StorageRules::smallFiles,
            estimates::apply);
    List<Operator> slowestFirst =
        profile.operators().stream()
            .sorted(
                Comparator.comparingLong((Operator operator) -> operator.measured().nanos())
                    .reversed())
            .toList();
    return rules.stream()
        .flatMap(
            rule -> slowestFirst.stream().map(rule).flatMap(Optional::stream).limit(MOST_OF_A_KIND))
        .toList();
  }

  /** Returns findings as a numbered list for a terminal. */
  public static String text(List<Finding> findings) {
    return findings.isEmpty()
        ? "Nothing stands out.\n"
        : IntStream.range(0, findings.size())
            .mapToObj(
                at -> (at + 1) + ". " + findings.get(at).toString().replace("\n", "\n ") + "\n")
            .collect(Collectors.joining());
  }

  /** Returns the keys of an operator's input as a finding names them. */
  static String keys(Operator operator, int input) {
    List<String> keys =
        input >= 0 && input < operator.inputs().size()
            ? operator.inputs().get(input).keys()
            : List.of();
    return Units.cut(String.join(", ", keys), 120);
  }
}
