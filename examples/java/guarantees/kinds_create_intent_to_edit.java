import static barbelic.Contract.*;

class kinds_create_intent_to_edit {
  void check(
      Assemblers prepare,
      UserId user,
      Plan<NoIds, NoIds> plan,
      PlanEditIntent edit,
      PlanCreateIntent create) {
    prepare.planEdit(user, plan, edit); // barbelic: ok
    prepare.planEdit(user, plan, create); // barbelic: forbidden
  }
}
