import static barbelic.Contract.*;

import java.time.Instant;

class ports_clock_returns_text {
  void check(Instant instant, String text) {
    PreparationClock clock = () -> instant; // barbelic: ok
    PreparationClock clock = () -> text; // barbelic: forbidden
  }
}
