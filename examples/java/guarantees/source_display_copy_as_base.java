import static barbelic.Contract.*;

class source_display_copy_as_base {
  void check(SessionCopy<Detail> detail, SessionCopy<Display> display) {
    baseOf(detail); // barbelic: ok
    baseOf(display); // barbelic: forbidden
  }
}
