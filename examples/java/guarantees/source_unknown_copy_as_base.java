import static barbelic.Contract.*;

class source_unknown_copy_as_base {
  void check(SessionCopy<Receipt> receipt, SessionCopy<? extends WriteSource> either) {
    baseOf(receipt); // barbelic: ok
    baseOf(either); // barbelic: forbidden
  }
}
