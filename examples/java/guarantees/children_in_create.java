import static barbelic.Contract.*;

class children_in_create {
  void check(
      Assemblers prepare,
      UserId user,
      OperationId operation,
      Session<NoIds, NoIds> plain,
      Session<ExerciseRow, SetRow> withIds) {
    prepare.create(user, plain, operation); // barbelic: ok
    prepare.create(user, withIds, operation); // barbelic: forbidden
  }
}
