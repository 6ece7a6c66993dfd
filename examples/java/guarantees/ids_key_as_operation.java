import static barbelic.Contract.*;

class ids_key_as_operation {
  void check(OperationId operation, ClientMutationId key) {
    OperationId taken = operation; // barbelic: ok
    OperationId taken = key; // barbelic: forbidden
  }
}
