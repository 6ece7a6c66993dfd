import static barbelic.Contract.*;

import java.util.Optional;

class immutable_set {
  static class Mutable { Optional<Integer> reps; }

  void check(Mutable mutable, WorkoutSet<NoIds> set) {
    mutable.reps = Optional.of(6); // barbelic: ok
    set.reps = Optional.of(6); // barbelic: forbidden
  }
}
