import static barbelic.Contract.*;

class factory_intent_by_hand {
  void check(PlanEditIntent made) {
    PlanEditIntent used = made; // barbelic: ok
    PlanEditIntent used = new PlanEditIntent(made.version); // barbelic: forbidden
  }
}
