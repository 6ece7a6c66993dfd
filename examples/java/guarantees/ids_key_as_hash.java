import static barbelic.Contract.*;

class ids_key_as_hash {
  void check(RequestHash hash, ClientMutationId key) {
    RequestHash taken = hash; // barbelic: ok
    RequestHash taken = key; // barbelic: forbidden
  }
}
