import static barbelic.Contract.*;

class children_one_set_id {
  void check(WorkoutSet<NoIds> plain, WorkoutSet<SetRow> saved) {
    WorkoutSet<NoIds> taken = plain; // barbelic: ok
    WorkoutSet<NoIds> taken = saved; // barbelic: forbidden
  }
}
