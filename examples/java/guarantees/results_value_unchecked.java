import static barbelic.Contract.*;

class results_value_unchecked {
  void check(Result<UserId, SavePreparationError> unchecked) {
    if (unchecked instanceof Ok<?, ?> checked) System.out.println(checked.value()); // barbelic: ok
    if (unchecked instanceof Ok<?, ?> checked) System.out.println(unchecked.value()); // barbelic: forbidden
  }
}
