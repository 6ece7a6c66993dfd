import static barbelic.Contract.*;

class ids_workout_as_plan {
  void check(
      Assemblers prepare,
      UserId user,
      PlannedSessionId id,
      SourceRef source,
      Revision revision,
      SessionId workout) {
    prepare.planDelete(user, id, source, revision); // barbelic: ok
    prepare.planDelete(user, workout, source, revision); // barbelic: forbidden
  }
}
