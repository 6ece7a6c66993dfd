import static barbelic.Contract.*;

class ids_set_row_as_exercise_row {
  void check(ExerciseRowId exerciseRow, SetRowId setRow) {
    ExerciseRowId taken = exerciseRow; // barbelic: ok
    ExerciseRowId taken = setRow; // barbelic: forbidden
  }
}
