import static barbelic.Contract.*;

class kinds_carrier_as_mutation {
  void check() {
    PreparedMutation<PlanSave> stored; // barbelic: ok
    PreparedMutation<PendingEdit> stored; // barbelic: forbidden
  }
}
