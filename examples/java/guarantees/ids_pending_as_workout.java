import static barbelic.Contract.*;

class ids_pending_as_workout {
  void check(
      Assemblers prepare,
      UserId user,
      SessionId id,
      SourceRef source,
      Revision revision,
      PendingSessionId pending) {
    prepare.delete(user, id, source, revision); // barbelic: ok
    prepare.delete(user, pending, source, revision); // barbelic: forbidden
  }
}
