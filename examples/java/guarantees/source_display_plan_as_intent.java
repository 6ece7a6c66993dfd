import static barbelic.Contract.*;

class source_display_plan_as_intent {
  void check(PlanCopy<Detail> detail, PlanCopy<Display> display) {
    intentOf(detail); // barbelic: ok
    intentOf(display); // barbelic: forbidden
  }
}
