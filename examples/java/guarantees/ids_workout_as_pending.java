import static barbelic.Contract.*;

class ids_workout_as_pending {
  void check(
      Assemblers prepare,
      UserId user,
      PendingSessionId id,
      SourceRef source,
      SessionId workout) {
    prepare.pendingDelete(user, id, source); // barbelic: ok
    prepare.pendingDelete(user, workout, source); // barbelic: forbidden
  }
}
