import static barbelic.Contract.*;

class children_in_resend {
  void check(
      Assemblers prepare,
      UserId user,
      SessionId id,
      SourceRef source,
      Revision revision,
      Session<NoIds, NoIds> plain,
      Session<ExerciseRow, SetRow> withIds) {
    prepare.resend(user, plain, id, source, revision); // barbelic: ok
    prepare.resend(user, withIds, id, source, revision); // barbelic: forbidden
  }
}
