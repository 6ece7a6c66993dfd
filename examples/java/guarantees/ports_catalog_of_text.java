import static barbelic.Contract.*;

import java.util.Optional;
import java.util.Set;

class ports_catalog_of_text {
  void check(Set<Measure> measures, Set<String> words) {
    ExerciseCatalog catalog = id -> Optional.of(measures); // barbelic: ok
    ExerciseCatalog catalog = id -> Optional.of(words); // barbelic: forbidden
  }
}
