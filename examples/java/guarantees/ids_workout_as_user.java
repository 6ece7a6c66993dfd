import static barbelic.Contract.*;

class ids_workout_as_user {
  void check(
      Assemblers prepare,
      UserId user,
      SessionId id,
      SourceRef source,
      Revision revision,
      SessionId workout) {
    prepare.delete(user, id, source, revision); // barbelic: ok
    prepare.delete(workout, id, source, revision); // barbelic: forbidden
  }
}
