import static barbelic.Contract.*;

class errors_one_member_as_enqueue {
  void check(StorageFailure storage, IdentityUnavailable identity) {
    OutboxEnqueueError taken = storage; // barbelic: ok
    OutboxEnqueueError taken = identity; // barbelic: forbidden
  }
}
