import static barbelic.Contract.*;

class children_in_pending_edit {
  void check(
      Assemblers prepare,
      UserId user,
      PendingSessionId id,
      SourceRef source,
      Session<NoIds, NoIds> plain,
      Session<ExerciseRow, SetRow> withIds) {
    prepare.pendingEdit(user, id, source, plain); // barbelic: ok
    prepare.pendingEdit(user, id, source, withIds); // barbelic: forbidden
  }
}
