import static barbelic.Contract.*;

class errors_preparation_as_enqueue {
  void check(OutboxEnqueueError notQueued, SavePreparationError notPrepared) {
    OutboxEnqueueError taken = notQueued; // barbelic: ok
    OutboxEnqueueError taken = notPrepared; // barbelic: forbidden
  }
}
