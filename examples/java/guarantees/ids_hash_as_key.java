import static barbelic.Contract.*;

class ids_hash_as_key {
  void check(ClientMutationId key, RequestHash hash) {
    ClientMutationId taken = key; // barbelic: ok
    ClientMutationId taken = hash; // barbelic: forbidden
  }
}
