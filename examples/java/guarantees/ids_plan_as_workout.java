import static barbelic.Contract.*;

class ids_plan_as_workout {
  void check(
      Assemblers prepare,
      UserId user,
      SessionId id,
      SourceRef source,
      Revision revision,
      PlannedSessionId plan) {
    prepare.delete(user, id, source, revision); // barbelic: ok
    prepare.delete(user, plan, source, revision); // barbelic: forbidden
  }
}
