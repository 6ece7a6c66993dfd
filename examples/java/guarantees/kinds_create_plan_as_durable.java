import static barbelic.Contract.*;

class kinds_create_plan_as_durable {
  void check(PlanSave edit, CreatePlan create) {
    Durable taken = edit; // barbelic: ok
    Durable taken = create; // barbelic: forbidden
  }
}
