package dev.weir.profile.text;

import dev.weir.core.Inert;
import dev.weir.profile.Operator;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.Stage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A plan as an indented tree, laid out as Spark's are. No name in it can command a terminal. */
public final class PlanText {
  private static final int LISTED_STAGES = 100;

  /** Past this depth, lines are indented no further, so that text grows only as the plan does. */
  private static final int DEEPEST_INDENT = 3 * 200;

  private final Plan plan;
  private final StringBuilder text = new StringBuilder();

  /** An operator that is still to be written, with what goes before its line and its inputs'. */
  private record Pending(Operator operator, String exchange, String lead, String indent) {}

  private PlanText(Plan plan) {
    this.plan = plan;
  }

  /** Returns a plan that has not run, with stages, estimates and reasons. */
  public static String simple(Plan plan, boolean adaptive) {
    return new PlanText(plan)
        .tree(
            adaptive,
            false,
            operator ->
                headline(operator, "estimated " + Units.count(operator.planned().rows(), "row")))
        .notes();
  }

  /** Returns an outline of a plan that has not run, and then a section on each operator. */
  public static String formatted(Plan plan, boolean adaptive) {
    PlanText outline =
        new PlanText(plan)
            .tree(
                adaptive,
                false,
                operator -> stage(operator) + operator.name() + " (" + operator.id() + ")");
    plan.operators().reversed().forEach(outline::section);
    return outline.notes();
  }

  /** Returns a plan as it ran, with what each operator counted and what changed. */
  public static String measured(Profile profile) {
    return new PlanText(profile.plan())
        .tree(
            !"false".equals(profile.settings().get("adaptive")),
            true,
            operator -> headline(operator, String.join(", ", Measures.of(operator))))
        .notes();
  }

  /** Returns a line for the whole run, and one for each stage. */
  public static String stages(Profile profile) {
    PlanText list = new PlanText(profile.plan());
    list.line("Total: " + String.join(", ", Measures.of(profile)));
    for (Stage stage :
        profile.stages().subList(0, Math.min(LISTED_STAGES, profile.stages().size()))) {
      list.line(
          "Stage "
              + stage.id()
              + ", "
              + Measures.route(stage, list.plan)
              + ": "
              + String.join(", ", Measures.of(stage)));
    }
    if (profile.stages().size() > LISTED_STAGES) {
      list.line("and " + Units.count(profile.stages().size() - LISTED_STAGES) + " more");
    }
    return list.text.toString();
  }

  /**
   * Returns only the operators, without ids or numbers, so that two runs' plans can be compared.
   */
  public static String bare(Plan plan) {
    return new PlanText(plan).tree(false, false, PlanText::described).text.toString();
  }

  private static String described(Operator operator) {
    return (operator.name() + " " + operator.arguments()).strip();
  }

  private static String stage(Operator operator) {
    return operator.stage() == 0 ? "" : "*(" + operator.stage() + ") ";
  }

  private static String headline(Operator operator, String numbers) {
    String reason = operator.planned().reason();
    String change = operator.measured().change();
    return stage(operator)
        + described(operator)
        + (change.isEmpty() ? "" : " (changed while running: " + change + ")")
        + (reason.isEmpty() ? "" : " (planned " + reason + ")")
        + "  {"
        + numbers
        + "} #"
        + operator.id();
  }

  private PlanText tree(boolean adaptive, boolean ran, Function<Operator, String> lines) {
    if (adaptive) {
      line("AdaptivePlan isFinalPlan=" + ran);
    }
    Set<Integer> written = new HashSet<>();
    Deque<Pending> pending = new ArrayDeque<>();
    pending.push(new Pending(plan.root(), "", adaptive ? "+- " : "", adaptive ? "   " : ""));
    while (!pending.isEmpty()) {
      Pending next = pending.pop();
      Operator operator = next.operator();
      if (!next.exchange().isEmpty()) {
        line(next.lead() + next.exchange());
        pending.push(below(next, operator, "", true));
      } else if (!written.add(operator.id())) {
        line(next.lead() + "Reused " + described(operator));
      } else {
        line(next.lead() + lines.apply(operator));
        List<Operator.Input> inputs = operator.inputs();
        for (int at = inputs.size() - 1; at >= 0; at--) {
          pending.push(
              below(
                  next,
                  plan.source(inputs.get(at)),
                  inputs.get(at).exchange(),
                  at == inputs.size() - 1));
        }
      }
    }
    return this;
  }

  private static Pending below(Pending parent, Operator operator, String exchange, boolean last) {
    String indent = parent.indent();
    return new Pending(
        operator,
        exchange,
        indent + (last ? "+- " : ":- "),
        indent.length() >= DEEPEST_INDENT ? indent : indent + (last ? "   " : ":  "));
  }

  private void section(Operator operator) {
    line("");
    line(
        "("
            + operator.id()
            + ") "
            + operator.name()
            + (operator.stage() == 0 ? "" : " [stage " + operator.stage() + "]"));
    for (int at = 0; at < operator.inputs().size(); at++) {
      Operator.Input input = operator.inputs().get(at);
      String side = Measures.side(operator, at);
      line(
          (side.isEmpty() ? "Input" : at == 0 ? "Left input" : "Right input")
              + ": ("
              + input.operator()
              + ")"
              + (input.exchange().isEmpty() ? "" : " through " + input.exchange()));
    }
    line("Output [" + operator.columns().size() + "]: " + operator.columns());
    field("Arguments", operator.arguments());
    field(
        "Files",
        operator.planned().files() == 0
            ? ""
            : Units.count(operator.planned().files())
                + ", "
                + Units.bytes(operator.planned().fileBytes()));
    field("Estimated rows", Units.count(operator.planned().rows()));
    field("Planned", operator.planned().reason());
  }

  private void field(String name, String value) {
    if (!value.isEmpty()) {
      line(name + ": " + value);
    }
  }

  private String notes() {
    plan.operators().forEach(operator -> operator.planned().notes().forEach(this::line));
    return text.toString();
  }

  private void line(String line) {
    text.append(Inert.line(line)).append('\n');
  }
}
