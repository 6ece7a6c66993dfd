import static barbelic.Contract.*;

class ids_exercise_row_as_set_row {
  void check(SetRowId setRow, ExerciseRowId exerciseRow) {
    SetRowId taken = setRow; // barbelic: ok
    SetRowId taken = exerciseRow; // barbelic: forbidden
  }
}
