"""Hypothesis strategies for any JSON, and for valid content."""

from hypothesis import strategies as st

any_text = st.text(st.characters(exclude_categories=()), max_size=12)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | any_text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=8,
)

text = st.text(st.characters(min_codepoint=1, exclude_categories=["Cs"]), min_size=1, max_size=20)
whole = st.integers(0, 9_999_999)
number = st.floats(0.001, 9_999_999) | whole | whole.map(float) | st.just(-0.0)
_extra = st.dictionaries(
    st.sampled_from(["a", "B", "a.b", "a_b", "a10", "a2"]),
    text | st.booleans() | st.floats(0.001, 2**53 - 1) | st.floats(1 - 2**53, -0.001),
    min_size=1,
)
_set = st.fixed_dictionaries(
    {"type": st.sampled_from(["normal", "warmup", "dropset", "failure"])},
    optional={
        "reps": whole,
        "rpe": st.floats(0.001, 10),
        "durationSeconds": whole.map(float),
        "distanceMeters": number,
        "note": text,
        "extra": _extra,
    },
)
_load = st.just({}) | st.fixed_dictionaries(
    {"weight": number, "weightUnit": st.sampled_from(["kg", "lb"])}
)
_exercise = st.fixed_dictionaries(
    {
        "exerciseId": text,
        "sets": st.lists(st.builds(dict.__or__, _set, _load), min_size=1, max_size=3),
    },
    optional={"note": text, "supersetGroup": whole, "extra": _extra},
)

# Already as the contract writes it, apart from how its numbers are spelt.
normal_content = st.fixed_dictionaries(
    {"date": st.dates().map(str), "exercises": st.lists(_exercise, min_size=1, max_size=3)},
    optional={"title": text, "note": text, "extra": _extra},
)
