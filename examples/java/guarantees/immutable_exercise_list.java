import static barbelic.Contract.*;

import java.util.List;

class immutable_exercise_list {
  void check(
      List<Exercise<NoIds, NoIds>> list,
      Session<NoIds, NoIds> session,
      Exercise<NoIds, NoIds> exercise) {
    list.add(exercise); // barbelic: ok
    session.exercises().add(exercise); // barbelic: forbidden
  }
}
