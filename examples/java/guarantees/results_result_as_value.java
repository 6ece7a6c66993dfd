import static barbelic.Contract.*;

class results_result_as_value {
  void check(Ok<UserId, SavePreparationError> result) {
    UserId user = result.value(); // barbelic: ok
    UserId user = result; // barbelic: forbidden
  }
}
