import static barbelic.Contract.*;

class errors_enqueue_as_preparation {
  void check(SavePreparationError notPrepared, OutboxEnqueueError notQueued) {
    SavePreparationError taken = notPrepared; // barbelic: ok
    SavePreparationError taken = notQueued; // barbelic: forbidden
  }
}
