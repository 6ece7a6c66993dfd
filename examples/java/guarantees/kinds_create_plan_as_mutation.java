import static barbelic.Contract.*;

class kinds_create_plan_as_mutation {
  void check() {
    PreparedMutation<PlanSave> stored; // barbelic: ok
    PreparedMutation<CreatePlan> stored; // barbelic: forbidden
  }
}
