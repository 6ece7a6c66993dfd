import static barbelic.Contract.*;

class kinds_delete_as_create {
  void check(PreparedMutation<Create> creation, PreparedMutation<Delete> deletion) {
    PreparedMutation<Create> taken = creation; // barbelic: ok
    PreparedMutation<Create> taken = deletion; // barbelic: forbidden
  }
}
