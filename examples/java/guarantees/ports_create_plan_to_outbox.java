import static barbelic.Contract.*;

class ports_create_plan_to_outbox {
  void check(Outbox outbox, PreparedMutation<PlanSave> save, Request<CreatePlan> newPlan) {
    outbox.enqueue(save); // barbelic: ok
    outbox.enqueue(newPlan); // barbelic: forbidden
  }
}
